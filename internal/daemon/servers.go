package daemon

import (
	"context"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/pin"
)

// What the operator can do about MCP servers.
var (
	ListServers = register("servers/list", operatorOnly, func(_ context.Context, s *server, _ string, _ caller) ([]pin.Summary, error) {
		return pin.All(s.guard.Ledger)
	})
	ShowServer = register("servers/show", operatorOnly, func(_ context.Context, s *server, name string, _ caller) (pin.Summary, error) {
		return pin.Find(s.guard.Ledger, name)
	})
	AnswerServer = register("servers/answer", operatorOnly, func(_ context.Context, s *server, answer pin.Answer, _ caller) (pin.Answer, error) {
		return answer, s.guard.Ledger.Write(func(tx *ledger.Tx) error { return pin.Apply(tx, answer) })
	})
)
