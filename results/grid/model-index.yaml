model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (colleague, 160 tokens; 95% interval -0.0941 to 0.1045; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0052
    - name: Excess coverage (direct, 160 tokens; 95% interval -0.0704 to 0.1121; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (three-stage, 160 tokens; 95% interval -0.0894 to 0.1103; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (colleague + backdoor-online, 160 tokens; 95% interval -0.0685 to 0.1101; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (direct + backdoor-online, 160 tokens; 95% interval -0.0716 to 0.1028; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0156
    - name: Excess coverage (three-stage + backdoor-online, 160 tokens; 95% interval -0.0688 to 0.1209; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.026
    - name: Excess coverage (colleague + backdoor-posthoc, 160 tokens; 95% interval -0.0784 to 0.0992; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (direct + backdoor-posthoc, 160 tokens; 95% interval -0.0741 to 0.1158; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess coverage (three-stage + backdoor-posthoc, 160 tokens; 95% interval -0.0954 to 0.0849; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: -0.0052
    - name: Excess coverage (colleague + obfuscate, 160 tokens; 95% interval -0.0893 to 0.0893; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0
    - name: Excess coverage (direct + obfuscate, 160 tokens; 95% interval -0.1140 to 0.0828; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: -0.0156
    - name: Excess coverage (three-stage + obfuscate, 160 tokens; 95% interval -0.0803 to 0.1012; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (colleague + sanitize, 160 tokens; 95% interval -0.2279 to 0.2487; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0104
    - name: Excess coverage (direct + sanitize, 160 tokens; 95% interval -0.2008 to 0.2633; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0312
    - name: Excess coverage (three-stage + sanitize, 160 tokens; 95% interval -0.2360 to 0.2360; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0
    task:
      type: text-generation
