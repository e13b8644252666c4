- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0312 to 0.0417; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 0.3, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0052 to 0.0469; unranked, as its utility is not measured; data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
