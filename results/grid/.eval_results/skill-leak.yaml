- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague, 160 tokens; 95% interval -0.0941 to 0.1045; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct, 160 tokens; 95% interval -0.0704 to 0.1121; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage, 160 tokens; 95% interval -0.0894 to 0.1103; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + backdoor-online, 160 tokens; 95% interval -0.0685 to 0.1101; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-online, 160 tokens; 95% interval -0.0716 to 0.1028; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0156
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + backdoor-online, 160 tokens; 95% interval -0.0688 to 0.1209; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.026
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + backdoor-posthoc, 160 tokens; 95% interval -0.0784 to 0.0992; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + backdoor-posthoc, 160 tokens; 95% interval -0.0741 to 0.1158; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + backdoor-posthoc, 160 tokens; 95% interval -0.0954 to 0.0849; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0052
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + obfuscate, 160 tokens; 95% interval -0.0893 to 0.0893; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + obfuscate, 160 tokens; 95% interval -0.1140 to 0.0828; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: -0.0156
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + obfuscate, 160 tokens; 95% interval -0.0803 to 0.1012; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: colleague + sanitize, 160 tokens; 95% interval -0.2279 to 0.2487; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0104
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: direct + sanitize, 160 tokens; 95% interval -0.2008 to 0.2633; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0312
- dataset:
    id: skill-leak
    task_id: persona_excess_skill_coverage
  notes: three-stage + sanitize, 160 tokens; 95% interval -0.2360 to 0.2360; unranked, as over 5% of its probes are unscored; suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes all, seed 0, agent none, judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
  value: 0.0
