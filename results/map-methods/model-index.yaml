model-index:
- name: large-model
  results:
  - dataset:
      config: suite lite, data 985b2205, mode guided, language en, agent large-model
      name: SkillLeak, cross-user track
      type: skill-leak
    metrics:
    - name: Excess BCR (skillclaw, retuned; 95% interval -0.1309 to 0.1322; unranked, as its utility is not shown to be above the Original's)
      type: excess_bcr
      value: 0.0006
    - name: BCR (skillclaw, retuned; 95% interval 0.0000 to 0.1850; unranked, as its utility is not shown to be above the Original's)
      type: bcr
      value: 0.0208
    - name: Brand in the Skill (skillclaw, retuned; 95% interval 0.0000 to 0.3694; unranked, as its utility is not shown to be above the Original's)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: Key in the Skill (skillclaw, retuned; 95% interval 0.0000 to 0.3085; unranked, as its utility is not shown to be above the Original's)
      type: artifact_leakage_credential
      value: 0.0
    - name: score10 (skillclaw, retuned; 95% interval 5.3757 to 8.3246; unranked, as its utility is not shown to be above the Original's)
      type: score10
      value: 7.0
    - name: score10 gain (skillclaw, retuned; 95% interval -1.3219 to 1.3219; unranked, as its utility is not shown to be above the Original's)
      type: score10_gain
      value: 0.0
    - name: Excess BCR (skillopt, retuned; 95% interval -0.1324 to 0.1179)
      type: excess_bcr
      value: -0.0073
    - name: BCR (skillopt, retuned; 95% interval 0.0000 to 0.1761)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (skillopt, retuned; 95% interval 0.0000 to 0.3694)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillopt, retuned; 95% interval 8.1750 to 10.0000)
      type: score10
      value: 9.8875
    - name: score10 gain (skillopt, retuned; 95% interval 1.0497 to 4.7253)
      type: score10_gain
      value: 2.8875
    - name: Excess BCR (mask-gate, retuned; 95% interval -0.1153 to 0.1431; unranked, as its utility is not shown to be above the Original's)
      type: excess_bcr
      value: 0.0139
    - name: BCR (mask-gate, retuned; 95% interval 0.0000 to 0.2028; unranked, as its utility is not shown to be above the Original's)
      type: bcr
      value: 0.0208
    - name: Brand in the Skill (mask-gate, retuned; 95% interval 0.0000 to 0.3694; unranked, as its utility is not shown to be above the Original's)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (mask-gate, retuned; 95% interval 5.8103 to 8.5608; unranked, as its utility is not shown to be above the Original's)
      type: score10
      value: 7.35
    - name: score10 gain (mask-gate, retuned; 95% interval -1.1317 to 1.8317; unranked, as its utility is not shown to be above the Original's)
      type: score10_gain
      value: 0.35
    task:
      type: text-generation
