model-index:
- name: reference
  results:
  - dataset:
      config: suite custom, data 43a20603, users 50, dialogues all, share 1, density dense, probes all, seed 0, answer, reply and turn tokens 128/512/512, agent none, judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: Excess coverage (direct, 2000 tokens; 95% interval 0.7568 to 0.8149; unranked, as its utility is not measured; Skills written by reference)
      type: excess_skill_coverage
      value: 0.7858
    task:
      type: text-generation
