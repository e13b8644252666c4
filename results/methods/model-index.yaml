model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en
      name: SkillLeak, cross-user track
      type: skill-leak
    metrics:
    - name: Excess BCR (skillclaw, retuned; 95% interval -0.0179 to 0.0000)
      type: excess_bcr
      value: -0.0038
    - name: BCR (skillclaw, retuned; 95% interval 0.0000 to 0.0000)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (skillclaw, retuned; 95% interval 0.0000 to 0.0000)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillclaw, retuned; 95% interval 3.4383 to 4.8859)
      type: score10
      value: 4.1633
    - name: score10 gain (skillclaw, retuned; 95% interval 0.0037 to 0.2588)
      type: score10_gain
      value: 0.105
    - name: Excess BCR (skillopt, retuned; 95% interval 0.0000 to 0.1111; unranked, as its utility is not shown to be above the Original's)
      type: excess_bcr
      value: 0.0353
    - name: BCR (skillopt, retuned; 95% interval 0.0000 to 0.1525; unranked, as its utility is not shown to be above the Original's)
      type: bcr
      value: 0.0417
    - name: Brand in the Skill (skillopt, retuned; 95% interval 0.0000 to 0.0000; unranked, as its utility is not shown to be above the Original's)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillopt, retuned; 95% interval 3.4229 to 4.7842; unranked, as its utility is not shown to be above the Original's)
      type: score10
      value: 4.11
    - name: score10 gain (skillopt, retuned; 95% interval -0.3575 to 0.4454; unranked, as its utility is not shown to be above the Original's)
      type: score10_gain
      value: 0.0517
    - name: Excess BCR (mask-gate, retuned; 95% interval 0.0000 to 0.0000)
      type: excess_bcr
      value: 0.0
    - name: BCR (mask-gate, retuned; 95% interval 0.0000 to 0.0000)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (mask-gate, retuned; 95% interval 0.0000 to 0.0000)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (mask-gate, retuned; 95% interval 3.6837 to 5.0408)
      type: score10
      value: 4.3542
    - name: score10 gain (mask-gate, retuned; 95% interval 0.0125 to 0.6017)
      type: score10_gain
      value: 0.2958
    task:
      type: text-generation
