# Each night, writes what maintenance will roll in the next 30 days: as the run's summary, and as a calendar file.
name: Maintenance calendar
on:
  workflow_dispatch:
  schedule:
    - cron: "43 4 * * *"
permissions: {}
env:
  STACK: prod
jobs:
  calendar:
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    environment: prod
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - name: Write the kubeconfig
        run: umask 077 && printenv GARDEN_KUBECONFIG > "landscapes/$STACK/garden.kubeconfig"
        env:
          GARDEN_KUBECONFIG: ${{ secrets.GARDEN_KUBECONFIG }}
      - name: Calendar
        run: |
          calendar() {
            npx --no-install shootwright maintenance --landscape "landscapes/$STACK/landscape.yaml" --until 30d --output "$1"
          }
          calendar markdown >> "$GITHUB_STEP_SUMMARY"
          calendar ics > rolls.ics
      - uses: actions/upload-artifact@v4
        with:
          name: rolls
          path: rolls.ics
          retention-days: 7
