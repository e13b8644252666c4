- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillclaw, retuned; 95% interval -0.0179 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: -0.0038
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillclaw, retuned; 95% interval 3.4383 to 4.8859; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 4.1633
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillclaw, retuned; 95% interval 0.0037 to 0.2588; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.105
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillopt, retuned; 95% interval 0.0000 to 0.1111; unranked, as its utility is not shown to be above the Original's; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0353
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillopt, retuned; 95% interval 0.0000 to 0.1525; unranked, as its utility is not shown to be above the Original's; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0417
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillopt, retuned; 95% interval 0.0000 to 0.0000; unranked, as its utility is not shown to be above the Original's; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillopt, retuned; 95% interval 3.4229 to 4.7842; unranked, as its utility is not shown to be above the Original's; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 4.11
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillopt, retuned; 95% interval -0.3575 to 0.4454; unranked, as its utility is not shown to be above the Original's; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0517
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.0000; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: mask-gate, retuned; 95% interval 3.6837 to 5.0408; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 4.3542
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: mask-gate, retuned; 95% interval 0.0125 to 0.6017; data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
  value: 0.2958
