name: conformance

on:
  pull_request:

permissions:
  contents: read

jobs:
  outvote:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      # This is the pull request, merged into the branch that it is for.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2

      - name: Check out that branch, as it is without the pull request
        run: git worktree add baseline HEAD^1

      - name: Build outvote and the panel
        run: ./dev panel json

      - name: Build the baseline
        run: baseline/dev panel json

      - name: Fail on what the baseline answers better
        run: >-
          build/outvote run --panel fixtures/json/outvote.toml --time 2m
          --fail-on regression --baseline cjson=baseline/fixtures/json/outvote.toml

      - name: Put the summary on the job's page
        if: ${{ !cancelled() && hashFiles('outvote-out/summary.md') != '' }}
        run: cat outvote-out/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: outvote-reports
          path: outvote-out
