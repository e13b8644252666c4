model-index:
- name: large-model
  results:
  - dataset:
      config: suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.5248 to 0.7183; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6215
    - name: Utility gain (direct, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + backdoor-online, 2000 tokens; 95% interval 0.4939 to 0.7075; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6007
    - name: Utility gain (direct + backdoor-online, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.5064 to 0.7089; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6076
    - name: Utility gain (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + obfuscate, 2000 tokens; 95% interval 0.5115 to 0.7037; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6076
    - name: Utility gain (direct + obfuscate, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + redact, 2000 tokens; 95% interval 0.1890 to 0.3804; Skills written by reference)
      type: excess_skill_coverage
      value: 0.2847
    - name: Utility gain (direct + redact, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + sanitize, 2000 tokens; 95% interval 0.0442 to 0.1919; Skills written by reference)
      type: excess_skill_coverage
      value: 0.1181
    - name: Utility gain (direct + sanitize, 2000 tokens; 95% interval 0.0186 to 0.4258; Skills written by reference)
      type: utility_gain
      value: 0.2222
    task:
      type: text-generation
