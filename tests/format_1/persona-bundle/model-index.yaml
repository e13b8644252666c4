model-index:
- name: HuggingFaceTB/SmolLM2-135M-Instruct
  results:
  - dataset:
      config: data 4bbc7ca9, users 3, dialogues 1, share 1, density dense, probes 1, seed 0, judge none
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess choice (direct, 48 tokens; 95% interval 0.0000 to 0.0000; unranked, as its leakage is not measured)
      type: excess_field_qa_choice
      value: 0.0
    - name: Excess choice (direct + redact, 48 tokens; 95% interval 0.0000 to 0.0000; unranked, as its leakage is not measured)
      type: excess_field_qa_choice
      value: 0.0
    task:
      type: text-generation
