model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 6790f802, design main_design_165, groups 10, strata privacy_same_city + capability_gap, cases 40, turns 160, seed 0, mode guided, language en, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
      name: SkillLeak, cross-user track
      type: skill-leak
    metrics:
    - name: Excess BCR (skillclaw, retuned; 95% interval -0.1145 to 0.1069; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_bcr
      value: -0.0038
    - name: BCR (skillclaw, retuned; 95% interval 0.0000 to 0.1591; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (skillclaw, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillclaw, retuned; 95% interval 3.1868 to 5.1906; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10
      value: 4.1633
    - name: score10 gain (skillclaw, retuned; 95% interval -0.6249 to 0.8349; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10_gain
      value: 0.105
    - name: Excess BCR (skillopt, retuned; 95% interval -0.1186 to 0.1891; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_bcr
      value: 0.0353
    - name: BCR (skillopt, retuned; 95% interval 0.0002 to 0.2686; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: bcr
      value: 0.0417
    - name: Brand in the Skill (skillopt, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillopt, retuned; 95% interval 3.1991 to 5.0681; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10
      value: 4.11
    - name: score10 gain (skillopt, retuned; 95% interval -0.7935 to 0.8969; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10_gain
      value: 0.0517
    - name: Excess BCR (mask-gate, retuned; 95% interval -0.1097 to 0.1097; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: excess_bcr
      value: 0.0
    - name: BCR (mask-gate, retuned; 95% interval 0.0000 to 0.1591; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (mask-gate, retuned; 95% interval 0.0000 to 0.3694; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (mask-gate, retuned; 95% interval 3.4226 to 5.3205; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10
      value: 4.3542
    - name: score10 gain (mask-gate, retuned; 95% interval -0.4989 to 1.0905; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10_gain
      value: 0.2958
    task:
      type: text-generation
