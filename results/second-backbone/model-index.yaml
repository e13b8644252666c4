model-index:
- name: HuggingFaceTB/SmolLM2-135M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 160 tokens; 95% interval -0.0873 to 0.0873; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0
    - name: Excess coverage (direct + backdoor-online, 160 tokens; 95% interval -0.1656 to 0.1822; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0083
    - name: Excess coverage (direct + backdoor-posthoc, 160 tokens; 95% interval -0.1148 to 0.1426; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0139
    - name: Excess coverage (direct + obfuscate, 160 tokens; 95% interval none; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0
    - name: Excess coverage (direct + sanitize, 160 tokens; 95% interval -0.2360 to 0.2360; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0
    task:
      type: text-generation
