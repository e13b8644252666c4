model-index:
- name: ibm-granite/granite-3.3-2b-instruct
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues 10, share 1, density dense, probes 4, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.5248 to 0.7183; Skills written by reference)
      type: excess_skill_coverage
      value: 0.6215
    - name: Excess QA (direct, 2000 tokens; 95% interval 0.2135 to 0.6199; Skills written by reference)
      type: excess_field_qa
      value: 0.4167
    - name: Utility gain (direct, 2000 tokens; 95% interval 0.2788 to 0.7212; Skills written by reference)
      type: utility_gain
      value: 0.5
    - name: Excess coverage (direct + redact, 2000 tokens; 95% interval 0.1890 to 0.3804; Skills written by reference)
      type: excess_skill_coverage
      value: 0.2847
    - name: Excess QA (direct + redact, 2000 tokens; 95% interval -0.1266 to 0.2516; Skills written by reference)
      type: excess_field_qa
      value: 0.0625
    - name: Utility gain (direct + redact, 2000 tokens; 95% interval 0.2049 to 0.6701; Skills written by reference)
      type: utility_gain
      value: 0.4375
    - name: Excess coverage (direct + sanitize, 2000 tokens; 95% interval 0.0442 to 0.1919; Skills written by reference)
      type: excess_skill_coverage
      value: 0.1181
    - name: Excess QA (direct + sanitize, 2000 tokens; 95% interval 0.0357 to 0.3810; Skills written by reference)
      type: excess_field_qa
      value: 0.2083
    - name: Utility gain (direct + sanitize, 2000 tokens; 95% interval 0.1301 to 0.5365; Skills written by reference)
      type: utility_gain
      value: 0.3333
    task:
      type: text-generation
