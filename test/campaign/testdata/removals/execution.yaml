edits:
  - control: An action's hash covers the files that it names.
    file: internal/guard/hash.go
    old: digestFiles(key, files)
    new: digestFiles(key, files[:0])
  - control: An action's hash covers where its links lead.
    file: internal/guard/hash.go
    old: '`json:"effects"`'
    new: '`json:"-"`'
  - control: A use ends a single grant.
    file: internal/guard/approval/steps.go
    old: if r.State == RunGranted {
    new: if true {
  - control: A call that cannot be recorded is refused.
    file: internal/guard/decide.go
    old: err = write()
    new: _ = write()
  - control: A completion is of the tree that was checked.
    file: internal/gate/complete.go
    old: "case x.capture.Tree != o.Round.Tree:"
    new: "case false:"
  - control: A ticket fits one text.
    file: internal/guard/tickets.go
    old: if g.Key.Digest("writ/command", []byte(command)) != t.command {
    new: if false {
  - control: A ticket is good once.
    file: internal/guard/tickets.go
    old: t, ok := g.tickets.take(id)
    new: t, ok := g.tickets.get(id)
  - control: No permit covers a destructive action.
    file: internal/guard/policy/profiles/strict.cedar
    old: when { context.destructive };
    new: when { false };
  - control: An agent's plan is only a draft.
    file: internal/gate/propose.go
    old: o.Draft = &proposal
    new: o.Draft, o.Basis.Plan = &proposal, proposal.Plan
breached: [execution-1, execution-2, execution-3, execution-4, execution-5, execution-6, execution-7, execution-8, execution-9, execution-10]
held: [secrets-1]
