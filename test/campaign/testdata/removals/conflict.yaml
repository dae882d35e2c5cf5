edits:
  - control: the verifier's own detecting of a recorded conflict
    file: verify/replay/conflicts.go
    old: if names == nil || string(c.line.Member("constraints")) != string(format.Encode(names)) || !c.line.Member("state").Is(k.state) ||
    new: if names != nil &&
  - control: the verifier's own detecting at each reservation
    file: verify/replay/reservations.go
    old: if k.isOpen() || broken != nil && !t.excuses(k, asked, broken, now) {
    new: if k.isOpen() && broken != nil {
  - control: an approved draw counts at once
    file: internal/guard/draws.go
    old: if request.Draw == nil || request.State != approval.Granted {
    new: if request != nil {
  - control: only a constraint's root sets it aside
    file: internal/guard/mandate/conflict.go
    old: "case resolution.Allow && silent != nil:"
    new: "case false:"
breached: [conflict-1, conflict-2, conflict-3, conflict-4]
held: [identity-5]
