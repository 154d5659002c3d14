- id: skill-lint
  name: skill-lint
  description: Check each agent skill that has a changed file. Builds skill-lint from source.
  language: rust
  entry: skill-lint check --pre-commit
  # pre-commit never names a deleted file, so skill-lint asks Git for those.
  always_run: true
  # One process sees all the files, so that it checks each skill once.
  require_serial: true
  types: []
  types_or: [file, symlink]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0

- id: skill-lint-system
  name: skill-lint
  description: Check each agent skill that has a changed file. Uses the skill-lint on PATH.
  language: system
  entry: skill-lint check --pre-commit
  always_run: true
  require_serial: true
  types: []
  types_or: [file, symlink]
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
