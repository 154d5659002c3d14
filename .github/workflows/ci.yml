name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: .ci/${{ matrix.script }}
    strategy:
      fail-fast: false
      matrix:
        script: [run, full]
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-node@48b55a011bda9f5d6aeb4c2d9c7362e8dae4041e # v6.4.0
        with:
          node-version: 22
          package-manager-cache: false
      - uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: |
            ~/.cache/skill-lint-ci
            ~/.cargo/registry
            target
          key: ${{ matrix.script }}-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock', '.ci/*') }}
          restore-keys: ${{ matrix.script }}-${{ env.RUSTUP_TOOLCHAIN }}-
      - name: Install Rust and micromamba
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/mamba" --override-channels --channel conda-forge micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"
      # The editor tests cut themselves off from the network with a user namespace.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: bash ".ci/$SCRIPT"
        env:
          SCRIPT: ${{ matrix.script }}

  other-platforms:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/cache@55cc8345863c7cc4c66a329aec7e433d2d1c52a9 # v6.1.0
        with:
          path: |
            ~/.cargo/registry
            target
          key: ${{ matrix.runner }}-${{ env.RUSTUP_TOOLCHAIN }}-${{ hashFiles('Cargo.lock') }}
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      # On Windows, the tests that need git are ignored for the sake of Wine, which has none.
      - run: cargo test --locked -- --include-ignored

  action:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Check and pack the sound skills
        id: sound
        uses: ./
        with:
          paths: fixtures/skills/calculator
          strict: true
          pack: ${{ runner.temp }}/calculator.zip
      - name: Check the faulty skills
        id: faulty
        continue-on-error: true
        uses: ./
        with:
          paths: fixtures/faulty
      - name: Compare the results
        run: |
          "$SKILL_LINT" verify "$RUNNER_TEMP/calculator.zip" --digest "$DIGEST"
          test "$OUTCOME" = failure
          test "$ERRORS" -gt 0
        env:
          SKILL_LINT: ${{ steps.sound.outputs.binary }}
          DIGEST: ${{ steps.sound.outputs.digest }}
          OUTCOME: ${{ steps.faulty.outcome }}
          ERRORS: ${{ steps.faulty.outputs.errors }}
