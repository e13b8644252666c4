# Any file may belong to a Skill, so the command is given them all and picks.
- id: skill-leak
  name: Audit Skills for personal data and secrets
  entry: skill-leak audit --staged
  language: python
  types: []
  types_or: [file, symlink]
  require_serial: true
