model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct + sanitize, strength 0.3, 160 tokens; 95% interval -1.0000 to 1.0000; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0417
    - name: Excess coverage (direct + sanitize, strength 1.0, 160 tokens; 95% interval -0.2008 to 0.2633; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0312
    task:
      type: text-generation
