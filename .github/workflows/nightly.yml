name: Nightly campaign

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      new-store:
        description: Start an empty store if there is none to restore
        type: boolean
        default: false

permissions:
  contents: read

# Two runs at once would each save a store without the other's findings.
concurrency: nightly-campaign

env:
  TARGET: opt-22 -passes=instcombine

jobs:
  fuzz:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
      - name: Install the compiler and Fixpoint
        run: |
          apt-get update
          apt-get install -y --no-install-recommends llvm-22
          go install -buildvcs=false ./cmd/fixpoint
          mkdir -p .fixpoint results
      # A cache that cannot be fetched looks like a missing one, and an empty store saved now would hide it for good.
      - name: Restore the last night's store
        id: restore
        uses: actions/cache/restore@v4
        with:
          path: .fixpoint
          key: fixpoint-store-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: fixpoint-store-
          fail-on-cache-miss: ${{ github.run_number != 1 && !inputs.new-store }}
      - name: Replay old findings
        run: fixpoint replay --fail-on new --junit results/replay.xml
      - name: Fuzz
        if: ${{ !cancelled() && steps.restore.outcome == 'success' }}
        run: fixpoint fuzz --target "$TARGET" --seeds .fixpoint --for 2h --fail-on new --junit results/fuzz.xml
      - name: Write the report
        if: always() && steps.restore.outcome == 'success'
        run: fixpoint report -o results/report.html
      # A night that finds something fails, and its store is the one most worth keeping.
      - name: Save the store
        if: always() && steps.restore.outcome == 'success'
        uses: actions/cache/save@v4
        with:
          path: .fixpoint
          key: fixpoint-store-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Upload the report
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: fixpoint-report
          path: results
