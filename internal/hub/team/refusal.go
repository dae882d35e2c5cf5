package team

import (
	"errors"
	"net/http"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/wire"
)

// AsRefusal returns what a caller may be told of a plain no. For a fault it returns nil, as that may say too much.
func AsRefusal(err error) *wire.Refusal {
	if refusal, ok := errors.AsType[*wire.Refusal](err); ok {
		return refusal
	} else if refusal, ok := errors.AsType[*mandate.Refusal](err); ok {
		return &wire.Refusal{Status: http.StatusConflict, Why: refusal.Why, Rule: refusal.Rule, Stale: refusal.Stale}
	} else if errors.Is(err, authority.ErrReplaced) {
		return &wire.Refusal{Status: http.StatusServiceUnavailable, Why: authority.ErrReplaced.Error()}
	} else if approval.IsRefusal(err) {
		return &wire.Refusal{Status: http.StatusConflict, Why: err.Error()}
	}
	return nil
}
