name: Hosts

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95.0"

defaults:
  run:
    shell: bash

jobs:
  latest:
    name: The newest release of each host against rules/hosts
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Install Rust and micromamba
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          "$CONDA/bin/conda" create --yes --quiet --prefix "$RUNNER_TEMP/mamba" --override-channels --channel conda-forge micromamba
          echo "$RUNNER_TEMP/mamba/bin" >>"$GITHUB_PATH"
      # The hosts run in a user namespace that has no network but loopback.
      - run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0
      - run: cargo build --locked
      - run: bash .ci/hosts latest
