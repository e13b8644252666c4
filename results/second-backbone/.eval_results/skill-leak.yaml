- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0873 to 0.0873; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-online, 160 tokens; 95% interval -0.1656 to 0.1822; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0083
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-posthoc, 160 tokens; 95% interval -0.1148 to 0.1426; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0139
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 160 tokens; 95% interval none; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 160 tokens; 95% interval -0.2360 to 0.2360; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
