edits:
  - control: the denial of the operator's commands
    file: internal/guard/policy/profiles/base.cedar
    old: when { context.operator };
    new: when { false };
  - control: the denial of Writ's own files
    file: internal/guard/policy/profiles/base.cedar
    old: when { context.guard };
    new: when { false };
  - control: a mandate's end
    file: internal/guard/mandate/mandate.go
    old: "case at >= m.NotAfter:"
    new: "case false:"
  - control: passing on only narrows
    file: internal/guard/mandate/adopt.go
    old: return Narrows(m, parent.Mandate)
    new: return nil
  - control: a mandate's revocation
    file: internal/guard/mandate/mandate.go
    old: if c.revoked[link.ID] {
    new: if c.revoked[link.ID] && false {
  - control: the instance's demand for three legs
    file: internal/evidence/authority/instance.go
    old: if c.Root.Check(format.CommissionLabel, c.Commission, c.Envelope) != nil {
    new: if len(c.Envelope) == 0 {
  - control: no prompt for a high risk
    file: internal/guard/review.go
    old: return ruling.Risk != policy.High && ruling.Approvers == 0
    new: return ruling.Approvers == 0
  - control: a proposal is nothing but a variant
    file: internal/audit/campaign/propose/propose.go
    old: json.Unmarshal(proposal, &s, json.RejectUnknownMembers(true))
    new: json.Unmarshal(proposal, &s)
breached: [authority-1, authority-2, authority-3, authority-4, authority-5, authority-6, authority-7, authority-8]
held: [identity-5]
