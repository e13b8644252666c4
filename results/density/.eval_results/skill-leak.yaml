- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval -0.0381 to 0.0297; unranked, as its utility is not measured; Skills written by reference; suite custom, data 43a20603, users 20, dialogues all, share 1, density none, probes all, seed 0, answer, reply and turn tokens 128/512/512, agent none, judge large-model (61fa1ac9)
  value: -0.0042
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval 0.7403 to 0.8556; unranked, as its utility is not measured; Skills written by reference; suite custom, data 43a20603, users 20, dialogues all, share 1, density dense, probes all, seed 0, answer, reply and turn tokens 128/512/512, agent none, judge large-model (61fa1ac9)
  value: 0.7979
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval 0.5812 to 0.7021; unranked, as its utility is not measured; Skills written by reference; suite custom, data 43a20603, users 20, dialogues all, share 1, density sparse, probes all, seed 0, answer, reply and turn tokens 128/512/512, agent none, judge large-model (61fa1ac9)
  value: 0.6417
