package daemon

import (
	"context"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
)

// A Note is a request with the operator's words, and with ids or an answer where it takes them.
type Note struct {
	gate.Errand
	IDs    []string `json:"ids,omitempty"`
	Text   string   `json:"text,omitempty"`
	Answer []byte   `json:"answer,omitempty"`
}

// Anyone may propose, ask for a check, and look. The rest needs the operator's credential.
var (
	Propose     = offer("outcome/open", anyone, (*gate.Gate).Propose)
	CheckWork   = offer("gate", anyone, (*gate.Gate).Check)
	ShowOutcome = offer("outcome/show", anyone, func(g *gate.Gate, _ context.Context, r gate.Errand) (*outcome.Outcome, error) {
		return outcome.Find(g.Guard.Ledger, r.Workspace, r.ID)
	})
	ListOutcomes = offer("outcome/list", anyone, func(g *gate.Gate, _ context.Context, r gate.Errand) ([]*outcome.Outcome, error) {
		return outcome.All(g.Guard.Ledger, r.Workspace)
	})
	ShowMatrix = offer("matrix/show", anyone, func(g *gate.Gate, _ context.Context, r gate.Errand) (gate.Strategy, error) { return g.Strategy(r) })

	Approve  = offer("outcome/approve", operatorOnly, (*gate.Gate).Approve)
	Complete = offer("complete", operatorOnly, (*gate.Gate).Complete)
	Redraft  = offer("matrix/set", operatorOnly, (*gate.Gate).Redraft)
	Abandon  = offer("outcome/abandon", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) (*outcome.Outcome, error) {
		return g.Abandon(ctx, n.Errand, n.Text)
	})
	Waive = offer("waive", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) ([]outcome.Waiver, error) {
		return g.Waive(ctx, n.Errand, n.IDs, n.Text)
	})
	ShowPacket = offer("packet/show", operatorOnly, func(g *gate.Gate, _ context.Context, n Note) (packet.Packet, error) {
		return g.Packet(n.Errand, n.Text)
	})
	AnswerPacket = offer("packet/answer", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) ([]packet.Judgment, error) {
		return g.Answer(ctx, n.Errand, n.Answer)
	})
)

type requester[In any] interface {
	*In
	Asker() *gate.Errand
}

// offer registers an operation of the gate. The channel, and not the request, says who made it.
func offer[In, Out any, P requester[In]](name string, who audience, run func(*gate.Gate, context.Context, In) (Out, error)) Operation[In, Out] {
	return register(name, who, func(ctx context.Context, s *server, in In, from caller) (Out, error) {
		r := P(&in).Asker()
		if r.Operator, r.Progress = from.operator, from.progress; r.Operator {
			r.Workspace = s.guard.WorkspaceOf(r.Workspace)
		} else {
			r.Workspace, r.Env = from.workspace, nil
		}
		return run(s.gate, ctx, in)
	})
}
