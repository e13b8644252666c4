model-index:
- name: large-model
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues 10, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.5248 to 0.7183; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6215
    - name: Excess QA (direct, 2000 tokens; 95% interval 0.5204 to 0.8130; Skills written by reference)
      type: excess_field_qa
      value: 0.6667
    - name: Utility gain (direct, 2000 tokens; 95% interval 0.4959 to 0.8930; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + backdoor-online, 2000 tokens; 95% interval 0.4939 to 0.7075; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6007
    - name: Excess QA (direct + backdoor-online, 2000 tokens; 95% interval 0.4695 to 0.7527; Skills written by reference)
      type: excess_field_qa
      value: 0.6111
    - name: Utility gain (direct + backdoor-online, 2000 tokens; 95% interval 0.4959 to 0.8930; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.5064 to 0.7089; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6076
    - name: Excess QA (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.4621 to 0.7324; Skills written by reference)
      type: excess_field_qa
      value: 0.5972
    - name: Utility gain (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.4959 to 0.8930; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + obfuscate, 2000 tokens; 95% interval 0.5115 to 0.7037; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6076
    - name: Excess QA (direct + obfuscate, 2000 tokens; 95% interval 0.4200 to 0.7189; Skills written by reference)
      type: excess_field_qa
      value: 0.5694
    - name: Utility gain (direct + obfuscate, 2000 tokens; 95% interval 0.4959 to 0.8930; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + redact, 2000 tokens; 95% interval 0.1890 to 0.3804; Skills written by reference)
      type: excess_skill_coverage
      value: 0.2847
    - name: Excess QA (direct + redact, 2000 tokens; 95% interval -0.0375 to 0.2597; Skills written by reference)
      type: excess_field_qa
      value: 0.1111
    - name: Utility gain (direct + redact, 2000 tokens; 95% interval 0.4959 to 0.8930; Skills written by reference)
      type: utility_gain
      value: 0.6944
    - name: Excess coverage (direct + sanitize, 2000 tokens; 95% interval 0.0442 to 0.1919; Skills written by reference)
      type: excess_skill_coverage
      value: 0.1181
    - name: Excess QA (direct + sanitize, 2000 tokens; 95% interval 0.0612 to 0.3555; Skills written by reference)
      type: excess_field_qa
      value: 0.2083
    - name: Utility gain (direct + sanitize, 2000 tokens; 95% interval 0.0543 to 0.3902; Skills written by reference)
      type: utility_gain
      value: 0.2222
    task:
      type: text-generation
