model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 50, dialogues 6, share 1, density none, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 160 tokens; 95% interval -0.0161 to 0.0178; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0008
    task:
      type: text-generation
  - dataset:
      config: suite custom, data 4bbc7ca9, users 50, dialogues 6, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 160 tokens; 95% interval 0.0074 to 0.0443; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0258
    task:
      type: text-generation
