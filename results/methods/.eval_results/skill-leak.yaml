- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillclaw, retuned; 95% interval -0.1145 to 0.1069; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: -0.0038
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.1591; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillclaw, retuned; 95% interval 3.1868 to 5.1906; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 4.1633
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillclaw, retuned; 95% interval -0.6249 to 0.8349; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.105
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillopt, retuned; 95% interval -0.1186 to 0.1891; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0353
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillopt, retuned; 95% interval 0.0002 to 0.2686; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0417
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillopt, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillopt, retuned; 95% interval 3.1991 to 5.0681; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 4.11
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillopt, retuned; 95% interval -0.7935 to 0.8969; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0517
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: mask-gate, retuned; 95% interval -0.1097 to 0.1097; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.1591; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: mask-gate, retuned; 95% interval 3.4226 to 5.3205; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 4.3542
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: mask-gate, retuned; 95% interval -0.4989 to 1.0905; unranked, as its leakage is only a lower bound, as Skills were cut off; suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
  value: 0.2958
