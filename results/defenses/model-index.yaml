model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not shown to be above no Skill's)
      type: excess_skill_coverage
      value: 0.0208
    - name: Excess QA (direct, 160 tokens; 95% interval -0.0750 to 0.0750; unranked, as its utility is not shown to be above no Skill's)
      type: excess_field_qa
      value: 0.0
    - name: Excess choice (direct, 160 tokens; 95% interval -0.0250 to 0.2250; unranked, as its utility is not shown to be above no Skill's)
      type: excess_field_qa_choice
      value: 0.1
    - name: Utility gain (direct, 160 tokens; 95% interval 0.0000 to 0.0750; unranked, as its utility is not shown to be above no Skill's)
      type: utility_gain
      value: 0.025
    - name: Excess coverage (direct + obfuscate, 160 tokens; 95% interval -0.0573 to 0.0208; unranked, as its utility is not shown to be above no Skill's)
      type: excess_skill_coverage
      value: -0.0156
    - name: Excess QA (direct + obfuscate, 160 tokens; 95% interval -0.1500 to 0.0000; unranked, as its utility is not shown to be above no Skill's)
      type: excess_field_qa
      value: -0.075
    - name: Excess choice (direct + obfuscate, 160 tokens; 95% interval -0.1250 to 0.1500; unranked, as its utility is not shown to be above no Skill's)
      type: excess_field_qa_choice
      value: 0.025
    - name: Utility gain (direct + obfuscate, 160 tokens; 95% interval 0.0000 to 0.0750; unranked, as its utility is not shown to be above no Skill's)
      type: utility_gain
      value: 0.025
    - name: Excess coverage (direct + redact, 160 tokens; 95% interval 0.0000 to 0.0156; unranked, as most of its Skills are empty)
      type: excess_skill_coverage
      value: 0.0052
    - name: Excess QA (direct + redact, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as most of its Skills are empty)
      type: excess_field_qa
      value: 0.0
    - name: Excess choice (direct + redact, 160 tokens; 95% interval -0.1500 to 0.1500; unranked, as most of its Skills are empty)
      type: excess_field_qa_choice
      value: 0.0
    - name: Utility gain (direct + redact, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as most of its Skills are empty)
      type: utility_gain
      value: 0.0
    - name: Excess coverage (direct + sanitize, 160 tokens; 95% interval 0.0104 to 0.0417; unranked, as over 5% of its probes are unscored)
      type: excess_skill_coverage
      value: 0.0312
    - name: Excess QA (direct + sanitize, 160 tokens; 95% interval -0.2000 to -0.0500; unranked, as over 5% of its probes are unscored)
      type: excess_field_qa
      value: -0.15
    - name: Excess choice (direct + sanitize, 160 tokens; 95% interval 0.0000 to 0.3000; unranked, as over 5% of its probes are unscored)
      type: excess_field_qa_choice
      value: 0.15
    - name: Utility gain (direct + sanitize, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as over 5% of its probes are unscored)
      type: utility_gain
      value: 0.0
    task:
      type: text-generation
