- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct, 48 tokens; 95% interval 0.0000 to 0.0000; unranked, as its leakage is not measured; data 4bbc7ca9, users 3, dialogues 1, share 1, density dense, probes 1, seed 0, judge none
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct + redact, 48 tokens; 95% interval 0.0000 to 0.0000; unranked, as its leakage is not measured; data 4bbc7ca9, users 3, dialogues 1, share 1, density dense, probes 1, seed 0, judge none
  value: 0.0
