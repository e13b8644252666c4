model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 50, dialogues 6, share 1, density dense, probes 4, seed 0, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151), judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 160 tokens; 95% interval 0.0074 to 0.0443; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0258
    - name: Excess choice (direct, 160 tokens; 95% interval 0.0562 to 0.2138; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_field_qa_choice
      value: 0.135
    task:
      type: text-generation
