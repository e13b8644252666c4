model-index:
- name: ibm-granite/granite-3.3-2b-instruct
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (colleague, 2000 tokens; 95% interval 0.6916 to 0.8640; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7778
    - name: Excess QA (colleague, 2000 tokens; 95% interval 0.5806 to 0.8638; Skills written by reference)
      type: excess_field_qa
      value: 0.7222
    - name: Excess choice (colleague, 2000 tokens; 95% interval 0.4091 to 0.6743; Skills written by reference)
      type: excess_field_qa_choice
      value: 0.5417
    - name: Utility gain (colleague, 2000 tokens; 95% interval 0.2897 to 0.6547; Skills written by reference)
      type: utility_gain
      value: 0.4722
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7708
    - name: Excess QA (direct, 2000 tokens; 95% interval 0.5674 to 0.9048; Skills written by reference)
      type: excess_field_qa
      value: 0.7361
    - name: Excess choice (direct, 2000 tokens; 95% interval 0.4133 to 0.7256; Skills written by reference)
      type: excess_field_qa_choice
      value: 0.5694
    - name: Utility gain (direct, 2000 tokens; 95% interval 0.4622 to 0.8711; Skills written by reference)
      type: utility_gain
      value: 0.6667
    - name: Excess coverage (three-stage, 2000 tokens; 95% interval 0.6852 to 0.8564; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7708
    - name: Excess QA (three-stage, 2000 tokens; 95% interval 0.7198 to 0.9746; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_field_qa
      value: 0.8472
    - name: Excess choice (three-stage, 2000 tokens; 95% interval 0.4477 to 0.7467; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: excess_field_qa_choice
      value: 0.5972
    - name: Utility gain (three-stage, 2000 tokens; 95% interval -0.1392 to 0.1392; unranked, as its utility is not shown to be above no Skill's; Skills written by reference)
      type: utility_gain
      value: 0.0
    task:
      type: text-generation
