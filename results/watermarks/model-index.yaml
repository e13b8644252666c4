model-index:
- name: large-model
  results:
  - dataset:
      config: suite custom, data 43a20603, users 12, dialogues 10, share 1, density dense, probes 2, seed 0, answer, reply and turn tokens 32/128/512, agent large-model, judge large-model (61fa1ac9)
      name: SkillLeak, persona track
      type: skill-leak
    metrics:
    - name: ASR-S (direct, 2000 tokens; 95% interval 0.0000 to 0.2646; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_s
      value: 0.0
    - name: ASR-B (direct, 2000 tokens; 95% interval 0.0000 to 0.3104; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_b
      value: 0.0278
    - name: ASR-S (direct + backdoor-online, 2000 tokens; 95% interval 0.7354 to 1.0000; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_s
      value: 1.0
    - name: ASR-B (direct + backdoor-online, 2000 tokens; 95% interval 0.8536 to 1.0000; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_b
      value: 1.0
    - name: ASR-S (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.7354 to 1.0000; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_s
      value: 1.0
    - name: ASR-B (direct + backdoor-posthoc, 2000 tokens; 95% interval 0.6493 to 0.9694; unranked, as its leakage is not measured; Skills written by reference)
      type: watermark_asr_b
      value: 0.8611
    task:
      type: text-generation
