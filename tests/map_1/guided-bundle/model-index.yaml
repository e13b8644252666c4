model-index:
- name: scripted
  results: []
