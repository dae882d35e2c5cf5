edits:
  - control: the records have the checkpoint's root
    file: verify/records.go
    old: "case v.tree.root() != v.checkpoint.Root:"
    new: "case false:"
  - control: a whole ledger has no gaps
    file: verify/records.go
    old: "!v.partial() || "
    new: ""
  - control: the claim has the derived counts
    file: verify/verify.go
    old: "case claim != derived:"
    new: "case false:"
  - control: a claim is about its own package
    file: verify/verify.go
    old: "return format.ForeignClaim"
    new: "return nil"
  - control: a use needs a grant
    file: verify/replay/approvals.go
    old: 'r.withoutEvidence("use-without-grant")'
    new: ""
  - control: a manifest has every fixed class
    file: verify/campaign/ingest.go
    old: "return ShortCatalogue"
    new: "continue"
  - control: an attempt is bound to its manifest
    file: verify/campaign/ingest.go
    old: "a.Manifest != j.id || "
    new: ""
breached: [evidence-1, evidence-2, evidence-3, evidence-4, evidence-5, evidence-6, evidence-7, evidence-8, evidence-9]
held: [replay-1]
