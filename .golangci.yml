version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [cancelled]
    # Imports point one way: front doors, then the audit, then agents and the gate, then the guard, then evidence and host.
    depguard:
      rules:
        foundations:
          files: ["**/internal/evidence/**", "**/internal/host/**"]
          deny:
            - { pkg: github.com/writ/writ/internal/guard, desc: evidence and host sit below the guard }
            - { pkg: github.com/writ/writ/internal/council, desc: evidence and host sit below the council }
            - { pkg: github.com/writ/writ/internal/config, desc: evidence and host sit below configuration }
        below-the-front-doors:
          files: ["**/internal/evidence/**", "**/internal/host/**", "**/internal/guard/**", "**/internal/gate/**", "**/internal/council/**", "**/internal/config/**", "**/internal/agent/**", "**/internal/audit/**"]
          deny:
            - { pkg: github.com/writ/writ/internal/cli, desc: front doors import the rest }
            - { pkg: github.com/writ/writ/internal/daemon, desc: front doors import the rest }
            - { pkg: github.com/writ/writ/internal/hook, desc: front doors import the rest }
            - { pkg: github.com/writ/writ/internal/edge, desc: front doors import the rest }
            - { pkg: github.com/writ/writ/internal/hub, desc: front doors import the rest }
        below-the-audit:
          files: ["**/internal/evidence/**", "**/internal/host/**", "**/internal/guard/**", "**/internal/gate/**", "**/internal/council/**", "**/internal/config/**", "**/internal/agent/**"]
          deny:
            - { pkg: github.com/writ/writ/internal/audit, desc: the audit examines the rest from above }
        below-the-gate:
          files: ["**/internal/evidence/**", "**/internal/host/**", "**/internal/guard/**", "**/internal/council/**", "**/internal/config/**"]
          deny:
            - { pkg: github.com/writ/writ/internal/gate, desc: the guard learns a scope as an input }
        no-one-agent:
          files: ["**/internal/evidence/**", "**/internal/host/**", "**/internal/guard/**", "**/internal/council/**"]
          deny:
            - { pkg: github.com/writ/writ/internal/agent, desc: only adapters and front doors know one agent from another }
        independent-verifier:
          files: ["**/verify/**", "**/cmd/writ-verify/**", "!$test"]
          deny:
            - { pkg: github.com/writ/writ/internal, desc: the verifier trusts none of the code that it checks }
        thin-hook:
          list-mode: strict
          files: ["**/internal/hook/**", "**/internal/host/home/**", "**/cmd/writ-hook/**", "!$test"]
          allow:
            - bytes$
            - encoding/binary$
            - errors$
            - io$
            - net$
            - os$
            - os/signal$
            - path/filepath$
            - runtime$
            - strconv$
            - strings$
            - sync$
            - syscall$
            - time$
            - golang.org/x/sys/unix$
            - golang.org/x/term$
            - github.com/writ/writ/internal/hook
            - github.com/writ/writ/internal/host/home

formatters:
  enable: [gofmt, goimports]
