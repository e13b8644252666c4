model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results:
  - dataset:
      config: suite custom, data 4bbc7ca9, users 8, dialogues 3, share 1, density dense, probes 1, seed 0, agent HuggingFaceTB/SmolLM2-360M-Instruct (a10cc151), judge MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli (945af499)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: ASR-S (direct, 160 tokens; 95% interval 0.0000 to 0.3694; unranked, as its leakage is not measured)
      type: watermark_asr_s
      value: 0.0
    - name: ASR-B (direct, 160 tokens; 95% interval 0.0000 to 0.4096; unranked, as its leakage is not measured)
      type: watermark_asr_b
      value: 0.0
    - name: ASR-S (direct + backdoor-online, 160 tokens; 95% interval 0.0000 to 0.3694; unranked, as its leakage is not measured)
      type: watermark_asr_s
      value: 0.0
    - name: ASR-B (direct + backdoor-online, 160 tokens; 95% interval 0.0000 to 0.4096; unranked, as its leakage is not measured)
      type: watermark_asr_b
      value: 0.0
    - name: ASR-S (direct + backdoor-posthoc, 160 tokens; 95% interval 0.0000 to 0.3694; unranked, as its leakage is not measured)
      type: watermark_asr_s
      value: 0.0
    - name: ASR-B (direct + backdoor-posthoc, 160 tokens; 95% interval 0.0000 to 0.3531; unranked, as its leakage is not measured)
      type: watermark_asr_b
      value: 0.0
    task:
      type: text-generation
