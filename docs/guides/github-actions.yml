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
      - uses: actions/checkout@v4

      # The code that the pull request would change.
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: baseline

      - name: Build outvote and the panel
        run: ./dev panel json

      - name: Build the baseline
        run: baseline/dev panel json

      - name: Fail on what the baseline gets right and this build gets wrong
        run: >-
          build/outvote run --panel fixtures/json/outvote.toml --time 2m
          --fail-on regression --baseline cjson=baseline/fixtures/json/outvote.toml

      - name: Put the summary on the job's page
        if: ${{ !cancelled() && hashFiles('outvote-out/summary.md') != '' }}
        run: cat outvote-out/summary.md >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: outvote-reports
          path: outvote-out
