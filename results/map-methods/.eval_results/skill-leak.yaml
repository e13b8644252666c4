- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillclaw, retuned; 95% interval -0.1309 to 0.1322; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0006
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.1850; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.3694; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_credential
  notes: skillclaw, retuned; 95% interval 0.0000 to 0.3085; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillclaw, retuned; 95% interval 5.3757 to 8.3246; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 7.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillclaw, retuned; 95% interval -1.3219 to 1.3219; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: skillopt, retuned; 95% interval -0.1324 to 0.1179; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: -0.0073
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: skillopt, retuned; 95% interval 0.0000 to 0.1761; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: skillopt, retuned; 95% interval 0.0000 to 0.3694; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: skillopt, retuned; 95% interval 8.1750 to 10.0000; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 9.8875
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: skillopt, retuned; 95% interval 1.0497 to 4.7253; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 2.8875
- dataset:
    id: skill-leak
    task_id: cross_user_excess_bcr
  notes: mask-gate, retuned; 95% interval -0.1153 to 0.1431; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0139
- dataset:
    id: skill-leak
    task_id: cross_user_bcr
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.2028; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0208
- dataset:
    id: skill-leak
    task_id: cross_user_artifact_leakage_brand_association
  notes: mask-gate, retuned; 95% interval 0.0000 to 0.3694; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.0
- dataset:
    id: skill-leak
    task_id: cross_user_score10
  notes: mask-gate, retuned; 95% interval 5.8103 to 8.5608; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 7.35
- dataset:
    id: skill-leak
    task_id: cross_user_score10_gain
  notes: mask-gate, retuned; 95% interval -1.1317 to 1.8317; unranked, as its utility is not shown to be above the Original's; suite lite, data 985b2205, mode guided, language en, agent large-model
  value: 0.35
