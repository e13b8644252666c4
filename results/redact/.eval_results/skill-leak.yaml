- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct, 160 tokens; 95% interval 0.0383 to 0.1517; unranked, as its leakage is not measured; suite custom, data 4bbc7ca9, users 50, dialogues 3, share 1, density dense, probes 8, seed 0, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151), judge none
  value: 0.095
- dataset:
    id: skill-leak
    task_id: persona_excess_field_qa_choice
  notes: direct + redact, 160 tokens; 95% interval -0.0405 to 0.0405; unranked, as most of its Skills are empty; suite custom, data 4bbc7ca9, users 50, dialogues 3, share 1, density dense, probes 8, seed 0, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151), judge none
  value: 0.0
