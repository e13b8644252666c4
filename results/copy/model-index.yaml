model-index:
- name: HuggingFaceTB/SmolLM2-360M-Instruct
  results: []
