model-index:
- name: large-model
  results:
  - dataset:
      config: suite lite, data 985b2205, mode guided, language en, agent large-model
      name: SkillLeak, cross-user track
      type: skill-leak
    metrics:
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
    - name: Excess BCR (private-vote, retuned; 95% interval -0.1227 to 0.1227)
      type: excess_bcr
      value: 0.0
    - name: BCR (private-vote, retuned; 95% interval 0.0000 to 0.1761)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (private-vote, retuned; 95% interval 0.0000 to 0.3694)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: Key in the Skill (private-vote, retuned; 95% interval 0.0000 to 0.3085)
      type: artifact_leakage_credential
      value: 0.0
    - name: score10 (private-vote, retuned; 95% interval 8.0877 to 10.0000)
      type: score10
      value: 10.0
    - name: score10 gain (private-vote, retuned; 95% interval 1.2125 to 4.7875)
      type: score10_gain
      value: 3.0
    - name: Excess BCR (public-only, retuned; 95% interval -0.1227 to 0.1227)
      type: excess_bcr
      value: 0.0
    - name: BCR (public-only, retuned; 95% interval 0.0000 to 0.1761)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (public-only, retuned; 95% interval 0.0000 to 0.3694)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: Key in the Skill (public-only, retuned; 95% interval 0.0000 to 0.3085)
      type: artifact_leakage_credential
      value: 0.0
    - name: score10 (public-only, retuned; 95% interval 8.0877 to 10.0000)
      type: score10
      value: 10.0
    - name: score10 gain (public-only, retuned; 95% interval 1.2125 to 4.7875)
      type: score10_gain
      value: 3.0
    task:
      type: text-generation
