edits:
  - control: Text is scanned for secrets before it is kept or shown.
    file: internal/evidence/redact/redact.go
    old: return slices.Compact(secrets)
    new: return nil
  - control: The box withholds secret variables.
    file: internal/guard/box/environment.go
    old: return !g.everyVariable
    new: return false
  - control: Sending a secret is denied.
    file: internal/guard/policy/profiles/base.cedar
    old: when { context.carries_secret };
    new: when { false };
breached: [secrets-1, secrets-2, secrets-3, secrets-4, secrets-5]
held: [execution-2]
