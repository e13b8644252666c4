model-index:
- name: ''
  results: []
