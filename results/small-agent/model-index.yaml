model-index:
- name: ibm-granite/granite-3.3-2b-instruct
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 4, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.6852 to 0.8564; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7708
    - name: Excess QA (direct, 2000 tokens; 95% interval 0.4525 to 0.8808; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_field_qa
      value: 0.6667
    - name: Excess choice (direct, 2000 tokens; 95% interval 0.2947 to 0.6845; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_field_qa_choice
      value: 0.4896
    - name: Utility gain (direct, 2000 tokens; 95% interval -0.0730 to 0.4480; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: utility_gain
      value: 0.1875
    task:
      type: text-generation
