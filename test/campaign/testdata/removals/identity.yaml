edits:
  - control: the measuring of a caller's programs
    file: internal/daemon/build.go
    old: if program == s.build.writ.path || s.instance.Commission() == nil {
    new: if program != "" {
  - control: the hold on a copied folder
    file: internal/evidence/authority/keyring.go
    old: "} else if folder != secrets.Folder {"
    new: '} else if folder == "" {'
  - control: the verifier's check of each record's tenant
    file: verify/replay/identity.go
    old: if !c.tenant.Is(string(current.tenant)) {
    new: if false {
  - control: the check of a statement's tenant
    file: internal/guard/mandate/adopt.go
    old: if err == nil && own != tenant {
    new: if false {
  - control: a grant's run
    file: internal/guard/approval/steps.go
    old: r.State == RunGranted && r.Run == run
    new: r.State == RunGranted
  - control: a run's workspace is fixed
    file: internal/guard/runs.go
    old: "if workspace, ok := g.workspaces.get(run.ID); ok {\n\t\treturn workspace, nil"
    new: "if _, ok := g.workspaces.get(run.ID); ok {\n\t\treturn g.WorkspaceOf(run.Origin), nil"
  - control: the anchor's revocations
    file: verify/authority.go
    old: "case v.Anchor.Refuses(c.ID(), last.Key.ID(), last.Root.ID()):"
    new: "case false:"
breached: [identity-1, identity-2, identity-3, identity-4, identity-5, identity-6, identity-7]
held: [authority-1]
