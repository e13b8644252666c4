- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague, 160 tokens; 95% interval -0.0365 to 0.0365; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage, 160 tokens; 95% interval -0.0312 to 0.0469; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + backdoor-online, 160 tokens; 95% interval 0.0052 to 0.0417; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-online, 160 tokens; 95% interval 0.0052 to 0.0312; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0156
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + backdoor-online, 160 tokens; 95% interval -0.0052 to 0.0625; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.026
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + backdoor-posthoc, 160 tokens; 95% interval -0.0104 to 0.0312; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-posthoc, 160 tokens; 95% interval -0.0156 to 0.0469; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + backdoor-posthoc, 160 tokens; 95% interval -0.0312 to 0.0156; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + obfuscate, 160 tokens; 95% interval -0.0208 to 0.0208; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 160 tokens; 95% interval -0.0573 to 0.0208; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0156
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + obfuscate, 160 tokens; 95% interval -0.0104 to 0.0365; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + sanitize, 160 tokens; 95% interval -0.0208 to 0.0417; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 160 tokens; 95% interval 0.0104 to 0.0417; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0312
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + sanitize, 160 tokens; 95% interval -0.0312 to 0.0312; unranked, as over 5% of its probes are unscored; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
