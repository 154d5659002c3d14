name: skill-lint
description: Lint agent skills, annotate the findings and pack integrity-hashed bundles
branding:
  icon: check-circle
  color: purple

inputs:
  paths:
    description: Skills, trees of skills or bundles, one on each line
    default: .
  targets:
    description: Hosts whose own verdict is wanted, separated by commas or white space
    default: ""
  strict:
    description: Whether warnings fail the step too
    default: "false"
  baseline:
    description: A file of known findings to pass over
    default: ""
  config:
    description: A file to use instead of the nearest skill-lint.toml
    default: ""
  ignore:
    description: Rule codes not to report, separated by commas or white space
    default: ""
  working-directory:
    description: The folder that the other paths are relative to
    default: .
  sarif-file:
    description: Where to write a SARIF report
    default: ""
  pack:
    description: Where to write bundles once the check passes, as a folder or, for one skill, a .zip file
    default: ""
  check-version:
    description: In a pull request, whether each changed skill's version must take the step that its change needs
    default: "false"
  install:
    description: How to get the binary. `release` downloads it, `source` builds it, and `auto` tries them in that order
    default: auto

outputs:
  skills:
    description: The number of skills checked
    value: ${{ steps.check.outputs.skills }}
  errors:
    description: The number of errors
    value: ${{ steps.check.outputs.errors }}
  warnings:
    description: The number of warnings
    value: ${{ steps.check.outputs.warnings }}
  infos:
    description: The number of info findings
    value: ${{ steps.check.outputs.infos }}
  sarif-file:
    description: The path of the SARIF report from the workspace, if one was written
    value: ${{ steps.check.outputs.sarif-file }}
  digests:
    description: A JSON object from the name of each packed skill to its content digest
    value: ${{ steps.pack.outputs.digests }}
  digest:
    description: The content digest, if exactly one skill was packed
    value: ${{ steps.pack.outputs.digest }}
  binary:
    description: The path of skill-lint, for later steps
    value: ${{ steps.download.outputs.binary }}

# Values reach the scripts through `env` only: an expression inside `run` would be read as shell code.
runs:
  using: composite
  steps:
    - name: Download skill-lint
      id: download
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/download.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_INSTALL: ${{ inputs.install }}

    - name: Restore an earlier build
      id: restore
      if: steps.download.outputs.ready != 'true'
      uses: actions/cache/restore@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.download.outputs.binary }}
        key: ${{ steps.download.outputs.cache-key }}

    - name: Build skill-lint
      id: build
      if: steps.download.outputs.ready != 'true' && steps.restore.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/build.sh"
      env:
        SKILL_LINT: ${{ steps.download.outputs.binary }}

    # Saved here and not at the end of the job, which a finding would fail.
    - name: Save the build
      id: save
      if: steps.build.outcome == 'success'
      uses: actions/cache/save@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
      with:
        path: ${{ steps.download.outputs.binary }}
        key: ${{ steps.download.outputs.cache-key }}

    - name: Check skills
      id: check
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/check.sh"
      env:
        SKILL_LINT: ${{ steps.download.outputs.binary }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}

    - name: Check versions
      id: version
      if: inputs.check-version != 'false'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/version.sh"
      env:
        SKILL_LINT: ${{ steps.download.outputs.binary }}
        BASE_COMMIT: ${{ github.event.pull_request.base.sha }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_CHECK_VERSION: ${{ inputs.check-version }}

    - name: Pack skills
      id: pack
      if: inputs.pack != ''
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/pack.sh"
      env:
        SKILL_LINT: ${{ steps.download.outputs.binary }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_TARGETS: ${{ inputs.targets }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_IGNORE: ${{ inputs.ignore }}
        INPUT_PACK: ${{ inputs.pack }}
