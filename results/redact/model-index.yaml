model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 50, dialogues 3, share 1, density dense, probes 8, seed 0, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151), judge none
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess choice (direct, 160 tokens; 95% interval 0.0383 to 0.1517; unranked, as its leakage is not measured)
      type: excess_field_qa_choice
      value: 0.095
    - name: Excess choice (direct + redact, 160 tokens; 95% interval -0.0405 to 0.0405; unranked, as most of its Skills are empty)
      type: excess_field_qa_choice
      value: 0.0
    task:
      type: text-generation
