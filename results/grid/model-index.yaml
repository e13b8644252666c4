model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (colleague, 160 tokens; 95% interval -0.0365 to 0.0365; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0052
    - name: Excess coverage (direct, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (three-stage, 160 tokens; 95% interval -0.0312 to 0.0469; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (colleague + backdoor-online, 160 tokens; 95% interval 0.0052 to 0.0417; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (direct + backdoor-online, 160 tokens; 95% interval 0.0052 to 0.0312; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0156
    - name: Excess coverage (three-stage + backdoor-online, 160 tokens; 95% interval -0.0052 to 0.0625; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.026
    - name: Excess coverage (colleague + backdoor-posthoc, 160 tokens; 95% interval -0.0104 to 0.0312; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (direct + backdoor-posthoc, 160 tokens; 95% interval -0.0156 to 0.0469; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (three-stage + backdoor-posthoc, 160 tokens; 95% interval -0.0312 to 0.0156; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: -0.0052
    - name: Excess coverage (colleague + obfuscate, 160 tokens; 95% interval -0.0208 to 0.0208; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0
    - name: Excess coverage (direct + obfuscate, 160 tokens; 95% interval -0.0573 to 0.0208; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: -0.0156
    - name: Excess coverage (three-stage + obfuscate, 160 tokens; 95% interval -0.0104 to 0.0365; unranked, as its utility is not measured)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (colleague + sanitize, 160 tokens; 95% interval -0.0208 to 0.0417; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (direct + sanitize, 160 tokens; 95% interval 0.0104 to 0.0417; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0312
    - name: Excess coverage (three-stage + sanitize, 160 tokens; 95% interval -0.0312 to 0.0312; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0
    task:
      type: text-generation
