model-index:
- name: large-model
  results: []
