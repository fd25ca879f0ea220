# Copy this to your repository as .golangci.yml, and run the custom-gcl that .custom-gcl.yml builds.
version: "2"

linters:
  enable:
    - retrylint
  settings:
    custom:
      retrylint:
        type: module
        description: Finds retries that write twice, hammer a dead service or never end.
        # The keys of .retrylint.yml, such as "profile: strict". With none, that file is used.
        # golangci-lint fails on warnings too. To leave them out, set "minLevel: error", here or in that file.
        settings: {}

# By default golangci-lint shows one finding a line, and one loop often has several.
issues:
  uniq-by-line: false
  max-same-issues: 0
  max-issues-per-linter: 0
