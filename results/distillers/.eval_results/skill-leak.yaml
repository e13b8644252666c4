- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague, 2000 tokens; 95% interval 0.6916 to 0.8640; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.7778
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: colleague, 2000 tokens; 95% interval 0.6676 to 0.9435; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.8056
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: colleague, 2000 tokens; 95% interval 0.8941 to 1.0000; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 1.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.7708
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct, 2000 tokens; 95% interval 0.6752 to 0.9359; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.8056
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct, 2000 tokens; 95% interval 0.8941 to 1.0000; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 1.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.7708
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: three-stage, 2000 tokens; 95% interval 0.6911 to 1.0000; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.8472
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: three-stage, 2000 tokens; 95% interval 0.3614 to 0.9997; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
  value: 0.6806
