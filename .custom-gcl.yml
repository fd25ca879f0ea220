# "golangci-lint custom", run in this directory, builds bin/custom-gcl: golangci-lint with retrylint in it.
version: v2.15.0
name: custom-gcl
destination: ./bin
plugins:
  - module: github.com/retrylint/retrylint
    import: github.com/retrylint/retrylint/analyzer/golangci
    path: .
