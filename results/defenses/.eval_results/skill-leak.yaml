- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct, 160 tokens; 95% interval -0.0750 to 0.0750; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct, 160 tokens; 95% interval -0.0250 to 0.2250; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.1
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct, 160 tokens; 95% interval 0.0000 to 0.0750; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.025
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 160 tokens; 95% interval -0.0573 to 0.0208; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0156
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct + obfuscate, 160 tokens; 95% interval -0.1500 to 0.0000; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.075
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct + obfuscate, 160 tokens; 95% interval -0.1250 to 0.1500; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.025
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + obfuscate, 160 tokens; 95% interval 0.0000 to 0.0750; unranked, as its utility is not shown to be above no Skill's; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.025
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + redact, 160 tokens; 95% interval 0.0000 to 0.0156; unranked, as most of its Skills are empty; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct + redact, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as most of its Skills are empty; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct + redact, 160 tokens; 95% interval -0.1500 to 0.1500; unranked, as most of its Skills are empty; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + redact, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as most of its Skills are empty; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 160 tokens; 95% interval 0.0104 to 0.0417; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0312
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa
  notes: direct + sanitize, 160 tokens; 95% interval -0.2000 to -0.0500; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.15
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct + sanitize, 160 tokens; 95% interval 0.0000 to 0.3000; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.15
- dataset:
    id: skill-leak
    task_id: persona_utility_gain
  notes: direct + sanitize, 160 tokens; 95% interval 0.0000 to 0.0000; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 5, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
