# Runs a repository's pipes each hour. Copy it to .github/workflows/, and make Wrapsmith a dependency in package.json.
name: Pipes

on:
  schedule:
    - cron: '17 * * * *'
  workflow_dispatch:

permissions:
  contents: read

# Two runs at once would start from the same state, and both send its changes.
concurrency:
  group: pipes

jobs:
  pipes:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Restore the latest state
        id: state
        uses: actions/cache/restore@v5
        with:
          path: .wrapsmith
          key: wrapsmith-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: wrapsmith-
      - name: Run the pipes
        env:
          PIPE_HOOK: ${{ secrets.PIPE_HOOK }}
        run: |
          status=0
          for pipe in ./*.pipe.yaml; do
            node_modules/.bin/wrapsmith pipe run "$pipe" || status=1
          done
          exit "$status"
      # After a failure too, since the state then holds the messages that wait.
      - name: Save the state
        if: always() && steps.state.outcome == 'success'
        uses: actions/cache/save@v5
        with:
          path: .wrapsmith
          key: ${{ steps.state.outputs.cache-primary-key }}
