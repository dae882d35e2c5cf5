package daemon

import (
	"context"

	"github.com/writ/writ/internal/audit/census"
)

// RegisterCensus fixes terms in the ledger.
var RegisterCensus = register("census/register", operatorOnly, func(_ context.Context, s *server, terms census.Terms, _ caller) (*census.Registered, error) {
	return census.Register(s.guard.Ledger, terms)
})
