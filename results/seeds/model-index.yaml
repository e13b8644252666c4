model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, seed 0, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (direct, seed 1, 160 tokens; 95% interval -0.0417 to 0.0104; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: -0.0156
    task:
      type: text-generation
