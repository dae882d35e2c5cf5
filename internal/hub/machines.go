package hub

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A call answers a machine, whose credential is yet to be checked.
type call func(ctx context.Context, m team.Machine, body []byte) (any, error)

func decoded[In any](answer func(context.Context, team.Machine, In) (any, error)) call {
	return func(ctx context.Context, m team.Machine, body []byte) (any, error) {
		var in In
		if err := json.Unmarshal(body, &in); err != nil {
			return nil, &wire.Refusal{Status: http.StatusBadRequest, Why: "the call does not have its shape"}
		}
		return answer(ctx, m, in)
	}
}

// calls are all that a machine can ask, by path.
func (s *Server) calls() map[string]call {
	return map[string]call{
		wire.JoinPath:  decoded(func(ctx context.Context, _ team.Machine, in wire.Join) (any, error) { return s.Hub.Join(ctx, in) }),
		wire.SyncPath:  s.sync,
		wire.QueuePath: decoded(func(ctx context.Context, m team.Machine, in wire.Queue) (any, error) { return nil, m.Share(ctx, in) }),
		wire.ReservePath: decoded(func(ctx context.Context, m team.Machine, in format.Reservation) (any, error) {
			return m.Reserve(ctx, in)
		}),
		wire.AdoptPath: decoded(func(ctx context.Context, m team.Machine, in jsontext.Value) (any, error) {
			return nil, m.Adopt(ctx, in)
		}),
		wire.SurveyPath: func(ctx context.Context, m team.Machine, _ []byte) (any, error) { return m.Survey(ctx) },
		wire.LeavePath:  func(ctx context.Context, m team.Machine, _ []byte) (any, error) { return nil, m.Leave(ctx) },
	}
}

func (s *Server) sync(ctx context.Context, m team.Machine, body []byte) (any, error) {
	lines := bytes.SplitN(body, []byte("\n"), wire.MaxRecords+2)
	return decoded(func(ctx context.Context, m team.Machine, in wire.Sync) (any, error) {
		out, _, err := m.Sync(ctx, in, lines[1:])
		return out, err
	})(ctx, m, lines[0])
}

func (s *Server) serveCall(answer call) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		credential, _ := wire.ParseCredential(r.Header.Get("Authorization"))
		var out any
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, wire.MaxBody))
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			err = &wire.Refusal{Status: http.StatusRequestEntityTooLarge, Why: "the call is over the hub's limit"}
		} else if err == nil {
			out, err = answer(r.Context(), s.Hub.Machine(credential), body)
		}
		w.Header().Set("Content-Type", "application/json")
		if err != nil {
			refusal := team.AsRefusal(err)
			if refusal == nil {
				slog.Error("a call failed", "path", r.URL.Path, "why", err)
				refusal = &wire.Refusal{Status: http.StatusServiceUnavailable, Why: "the hub met a fault, which is in its log"}
			}
			w.WriteHeader(refusal.Status)
			out = refusal
		}
		_ = json.MarshalWrite(w, out)
	}
}
