- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval 0.0117 to 0.0400; unranked, as its utility is not measured; data 4bbc7ca9, users 50, dialogues 6, share 1, density dense, probes 4, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0258
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct, 160 tokens; 95% interval 0.0650 to 0.2100; unranked, as its utility is not measured; data 4bbc7ca9, users 50, dialogues 6, share 1, density dense, probes 4, seed 0, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.135
