- id: skill-leak
  name: Audit Skills for personal data and secrets
  entry: skill-leak audit
  language: python
  files: (?i)(^|/)(skills/|skill\.md$)
  types: [text]
  require_serial: true
