version: "2"
linters:
  default: standard
  enable: [bodyclose, errorlint, gocritic, nilerr, revive, unconvert, unparam, usestdlibvars]
  settings:
    revive:
      rules:
        - name: context-as-argument
          arguments: [{ allowTypesBefore: "*testing.T" }]
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: unused-parameter
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: task/retry.go # the stub names its parameters for the candidate
        text: unused-parameter
formatters:
  enable: [gofmt]
