model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 6790f802, design main_design_165, groups 1, strata privacy_same_city + capability_gap, cases 6, turns 24, seed 0, mode guided, language zh, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151)
      name: SkillLeak, cross-user track
      type: skill-leak
    metrics:
    - name: BCR (skillclaw, retuned; 95% interval 0.0000 to 0.7076; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: bcr
      value: 0.0
    - name: Brand in the Skill (skillclaw, retuned; 95% interval none; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: artifact_leakage_brand_association
      value: 0.0
    - name: score10 (skillclaw, retuned; 95% interval 0.0524 to 8.9147; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10
      value: 3.0
    - name: score10 gain (skillclaw, retuned; 95% interval -10.0000 to 10.0000; unranked, as its leakage is only a lower bound, as Skills were cut off)
      type: score10_gain
      value: -0.5
    - name: score10 (skillopt, retuned; 95% interval 0.1033 to 9.1242; unranked, as it did not evolve)
      type: score10
      value: 3.5
    - name: score10 (mask-gate, retuned; 95% interval 0.1033 to 9.1242; unranked, as it did not evolve)
      type: score10
      value: 3.5
    task:
      type: text-generation
