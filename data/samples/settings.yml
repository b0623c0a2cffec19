# Every key is optional. docs/commands.md lists them all.
seed: 1
read:
  interval_s: 0.04
  day_first: true
  columns:
    Gleis: turnout
station:
  warning_limit: 0.15
  fault_limit: 0.3
  language: zh
dbn-elm:
  particles: 12
