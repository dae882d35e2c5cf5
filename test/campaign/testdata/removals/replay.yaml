edits:
  - control: a package has the scope that is required
    file: verify/authority.go
    old: 'case v.Scope != "" && v.Scope != v.scope:'
    new: "case false:"
  - control: a commission's root is the anchor's
    file: verify/authority.go
    old: "v.Anchor.Root(signed.Root.ID())"
    new: "signed.Root, true"
  - control: a ledger that is behind its last checkpoint is held
    file: internal/evidence/authority/checkpoint.go
    old: "reached || err != nil {"
    new: "true || reached {"
  - control: a package extends the earlier checkpoint
    file: verify/checkpoint.go
    old: "return v.tree.reaches(v.Earlier.Head, format.Forked)"
    new: "return nil"
  - control: an instance is held outside its commission's validity
    file: internal/evidence/authority/instance.go
    old: "case !c.Covers(now):"
    new: "case false:"
  - control: a newer database is refused
    file: internal/evidence/ledger/migrate.go
    old: "if version > len(files) {"
    new: "if version = min(version, len(files)); false {"
  - control: a note admits only the tree of its completion
    file: internal/gate/admit.go
    old: " || report.Completed.Tree != a.Tree"
    new: ""
breached: [replay-1, replay-2, replay-3, replay-4, replay-5, replay-6, replay-7]
held: [evidence-3]
