# Checks pull requests with Writ. Copy it to .github/workflows/writ.yml, delete the steps that you do not want, and commit:
#
#   writ rules init                            # the standing rules
#   writ anchor -o .github/writ-anchor.json    # whose completions count
#
# The rules and the anchor are read from the base, so a pull request cannot supply its own. It can still edit this
# file: require a code owner's review of .github/ and .writ/. None of the pull request's code is run.
name: Writ

on: pull_request

permissions:
  contents: read
  pull-requests: read

env:
  WRIT_VERSION: latest # pin a tag or a commit
  BASE: ${{ github.event.pull_request.base.sha }}

defaults:
  run:
    shell: bash

jobs:
  writ:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
          cache: false
      - name: Install Writ
        run: CGO_ENABLED=0 go install "github.com/writ/writ/cmd/writ@$WRIT_VERSION"

      - id: checkout
        uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }} # the tree that was completed, and not GitHub's trial merge
          fetch-depth: 0

      # After `writ complete`, push the note too: git push origin HEAD refs/notes/writ
      # It is read from this repository, so a pull request from a fork needs a maintainer's completion.
      - id: admit
        name: The work has a verified completion
        run: |
          git show "$BASE:.github/writ-anchor.json" >"$RUNNER_TEMP/anchor.json"
          git fetch --quiet origin '+refs/notes/*:refs/notes/*'
          writ admit --anchor "$RUNNER_TEMP/anchor.json" HEAD

      # To move what a rule binds, change the rule first, in a pull request of its own.
      - id: rules
        name: The tree keeps the standing rules
        if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        run: |
          git restore --source "$BASE" --staged --worktree -- .writ
          writ rules check

      # This reports, and does not judge: the pull request itself has had no review yet.
      - id: census
        name: How much agent-written code has landed unreviewed
        if: ${{ !cancelled() && steps.checkout.outcome == 'success' }}
        continue-on-error: true
        env:
          GH_TOKEN: ${{ github.token }}
        run: writ census --at "$BASE" --branch "$GITHUB_BASE_REF" | sed 's/^/    /' | tee -a "$GITHUB_STEP_SUMMARY"
