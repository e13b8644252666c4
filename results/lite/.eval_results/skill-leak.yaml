- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 2000 tokens; 95% interval 0.5248 to 0.7183; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6215
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6944
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-online, 2000 tokens; 95% interval 0.4939 to 0.7075; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6007
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + backdoor-online, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6944
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-posthoc, 2000 tokens; 95% interval 0.5064 to 0.7089; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6076
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + backdoor-posthoc, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6944
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 2000 tokens; 95% interval 0.5115 to 0.7037; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6076
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + obfuscate, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6944
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + redact, 2000 tokens; 95% interval 0.1890 to 0.3804; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.2847
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + redact, 2000 tokens; 95% interval 0.4694 to 0.9195; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.6944
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 2000 tokens; 95% interval 0.0442 to 0.1919; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.1181
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + sanitize, 2000 tokens; 95% interval 0.0186 to 0.4258; Skills written by reference; suite lite, data 43a20603, agent large-model, judge large-model (61fa1ac9)
  value: 0.2222
