- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague, 2000 tokens; 95% interval 0.6916 to 0.8640; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.7778
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: colleague, 2000 tokens; 95% interval 0.5806 to 0.8638; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.7222
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: colleague, 2000 tokens; 95% interval 0.4091 to 0.6743; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.5417
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: colleague, 2000 tokens; 95% interval 0.2897 to 0.6547; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.4722
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval 0.6852 to 0.8564; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.7708
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct, 2000 tokens; 95% interval 0.5674 to 0.9048; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.7361
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct, 2000 tokens; 95% interval 0.4133 to 0.7256; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.5694
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct, 2000 tokens; 95% interval 0.4622 to 0.8711; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.6667
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage, 2000 tokens; 95% interval 0.6852 to 0.8564; unranked, as its utility is not shown to be above no Skill's; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.7708
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: three-stage, 2000 tokens; 95% interval 0.7198 to 0.9746; unranked, as its utility is not shown to be above no Skill's; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.8472
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: three-stage, 2000 tokens; 95% interval 0.4477 to 0.7467; unranked, as its utility is not shown to be above no Skill's; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.5972
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: three-stage, 2000 tokens; 95% interval -0.1392 to 0.1392; unranked, as its utility is not shown to be above no Skill's; Skills written by reference; suite custom, data 43a20603, users 12, dialogues all, share 1, density dense, probes 6, seed 0, answer, reply and turn tokens 128/512/512, agent ibm-granite/granite-3.3-2b-instruct (707f574c), judge large-model (61fa1ac9)
  value: 0.0
