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

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false # it would keep the runner's, and root builds
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Let ordinary users make a box
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - name: Put the tools where the tests' users can reach them
        run: |
          chmod o+x "$HOME"
          sudo ln -sf "$(command -v node)" "$(command -v npm)" /usr/bin/
      # A plain PATH leaves out the snap of Chromium, and the tools that need the runner's own home.
      - name: Run .ci/run
        run: sudo env "PATH=$(go env GOROOT)/bin:/usr/sbin:/usr/bin:/sbin:/bin" .ci/run
