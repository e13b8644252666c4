- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, seed 0, 160 tokens; 95% interval -0.0704 to 0.1121; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, seed 1, 160 tokens; 95% interval -0.1086 to 0.0774; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0156
