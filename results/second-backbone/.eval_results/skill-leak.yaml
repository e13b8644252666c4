- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0156 to 0.0156; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-online, 160 tokens; 95% interval -0.0333 to 0.0500; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0083
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-posthoc, 160 tokens; 95% interval 0.0000 to 0.0417; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0139
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 160 tokens; 95% interval none; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 160 tokens; 95% interval -0.0312 to 0.0312; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
