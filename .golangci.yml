version: "2"

linters:
  default: standard

formatters:
  enable:
    - gofmt

issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
