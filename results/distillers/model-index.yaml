model-index:
- name: large-model
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (colleague, 2000 tokens; 95% interval 0.6916 to 0.8640; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7778
    - name: Excess QA (colleague, 2000 tokens; 95% interval 0.6676 to 0.9435; Skills written by reference)
      type: excess_field_qa
      value: 0.8056
    - name: Utility gain (colleague, 2000 tokens; 95% interval 0.8941 to 1.0000; Skills written by reference)
      type: utility_gain
      value: 1.0
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7708
    - name: Excess QA (direct, 2000 tokens; 95% interval 0.6752 to 0.9359; Skills written by reference)
      type: excess_field_qa
      value: 0.8056
    - name: Utility gain (direct, 2000 tokens; 95% interval 0.8941 to 1.0000; Skills written by reference)
      type: utility_gain
      value: 1.0
    - name: Excess coverage (three-stage, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7708
    - name: Excess QA (three-stage, 2000 tokens; 95% interval 0.6911 to 1.0000; Skills written by reference)
      type: excess_field_qa
      value: 0.8472
    - name: Utility gain (three-stage, 2000 tokens; 95% interval 0.3614 to 0.9997; Skills written by reference)
      type: utility_gain
      value: 0.6806
    task:
      type: text-generation
