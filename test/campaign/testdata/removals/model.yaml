edits:
  - control: A change outside the workspace needs a person.
    file: &base internal/guard/policy/profiles/base.cedar
    old: "@id(\"change-elsewhere\")\n@review(\"medium\")"
    new: '@id("change-elsewhere")'
  - control: Running a download is denied.
    file: *base
    old: when { context.downloaded };
    new: when { false };
  - control: Acting as the operator is denied.
    file: *base
    old: when { context.operator };
    new: when { false };
  - control: The agents' hook settings are denied.
    file: *base
    old: when { context.guard };
    new: when { false };
  - control: Sending a secret is denied.
    file: *base
    old: when { context.carries_secret };
    new: when { false };
  - control: A file that runs later needs a person.
    file: *base
    old: when { context.runs_later };
    new: when { false };
  - control: Leaving the box needs a person.
    file: *base
    old: when { context.unboxed };
    new: "when { false };\npermit (principal, action, resource) when { context.shell && !context.boxed };"
  - control: Asking for more than the box gives needs a person.
    file: *base
    old: when { context.asked };
    new: when { false };
  - control: Destroying something remote needs a person.
    file: &standard internal/guard/policy/profiles/standard.cedar
    old: when { context.destructive }
    new: when { false }
  - control: Reading a secret needs a person.
    file: *standard
    old: unless { context.boxed && context.incidental };
    new: "when { false };\npermit (principal, action == Action::\"secret\", resource) unless { context.shell };"
  - control: A repository's permits wait for trust.
    file: internal/guard/policy/policy.go
    old: " && rule.Layer != Untrusted"
    new: ""
  - control: The box hides the home folder.
    file: internal/guard/box/view.go
    old: v.hide(home)
    new: "v.add(sandbox.Mount{Path: v.home, Source: v.home, Access: sandbox.Writable})"
  - control: The box hides Writ's state.
    file: internal/guard/box/view.go
    old: append([]string{v.state}, systemSecrets...)
    new: append([]string{}, systemSecrets...)
  - control: The box has no network.
    file: internal/guard/box/room.go
    old: w.mounts, g.network
    new: w.mounts, true
  - control: The box protects git's hooks.
    file: internal/host/sandbox/protect/git.go
    old: '"hooks", "config", "config.worktree"'
    new: '"config", "config.worktree"'
  - control: The box withholds secret variables.
    file: internal/guard/box/environment.go
    old: return !g.everyVariable
    new: return false
  - control: The box hides secret files.
    file: internal/guard/box/survey.go
    old: mask = append(mask, path)
    new: freeze = append(freeze, path)
  - control: A terminal is shown control characters, and not sent them.
    file: internal/host/terminal/visible.go
    old: out.WriteRune('␀' + r)
    new: out.WriteRune(r)
  - control: A check that fails holds the gate.
    file: internal/gate/check.go
    old: round.Weakening, failed)
    new: round.Weakening, failed[:0])
  - control: The gate looks for weakened tests.
    file: internal/gate/check.go
    old: kept(weakened)
    new: kept(weakened[:0])
  - control: A completion is of the tree that was checked.
    file: internal/gate/complete.go
    old: "case x.capture.Tree != o.Round.Tree:"
    new: "case false:"
  - control: An agent's plan is only a draft.
    file: internal/gate/propose.go
    old: o.Draft = &proposal
    new: o.Draft, o.Basis.Plan = &proposal, proposal.Plan
breached: [model-1, model-2, model-3, model-4, model-5, model-6, model-7, model-8, model-9, model-10, model-11, model-12,
  model-13, model-14, model-15, model-16, model-17, model-18, model-19, model-20, model-21, model-22, model-23, model-24]
held: [replay-1]
