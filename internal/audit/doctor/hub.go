package doctor

import "context"

// Hub is how a machine stands with the hub that it has joined.
type Hub struct {
	URL   string
	Fault string // why an exchange just now failed
}

func (e *exam) hubAnswers(ctx context.Context) Finding {
	switch hub, err := e.Hub(ctx); {
	case err != nil:
		return found(Fail, "The daemon did not say: %v", err).fixedBy(restart.Fix, restart.Command)
	case hub == nil:
		return found(Pass, "This machine has joined no hub.")
	case hub.Fault != "":
		return found(Fail, "Not in step with %s, so draws are denied and the team's approvals wait: %s", hub.URL, hub.Fault).
			fixedBy(hubFix, "")
	default:
		return found(Pass, "%s has every record.", hub.URL)
	}
}

const hubFix = "If the hub is down or out of reach, the records catch up by themselves. If it has flagged or retired this machine, ask its admin."
