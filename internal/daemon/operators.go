package daemon

import (
	"context"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/hub/wire"
)

const (
	programHeader = "Writ-Program"
	maxBody       = 16 << 20 // a commission that revokes a much-used key is the largest
)

// A preview is exact, so it may hold bytes that are not text.
var anyBytes = jsontext.AllowInvalidUTF8(true)

// refusals are the errors that mean no, as against a fault.
var refusals = []error{
	policy.ErrNoNarrowRule, guard.ErrRulesChanged,
	undo.ErrNothing, undo.ErrConflict, undo.ErrStale, pin.ErrStale, device.ErrUnknown,
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[authority.Refusal](err)
	_, held := errors.AsType[*authority.Hold](err)
	_, gated := errors.AsType[gate.Refusal](err)
	_, declined := errors.AsType[*wire.Refusal](err)
	return refused || declined || held || gated || approval.IsRefusal(err) || slices.ContainsFunc(refusals, func(refusal error) bool { return errors.Is(err, refusal) })
}

// Status is what a daemon says of itself.
type Status struct {
	PID      int       `json:"pid"`
	Program  string    `json:"program"`
	Started  time.Time `json:"started"`
	Watching bool      `json:"watching"`
	NoBox    string    `json:"no_box,omitempty"` // why there is none

	Authority authority.Summary `json:"authority"`
	Hub       *link.Status      `json:"hub,omitzero"`
}

// A Change is one step of the queue, as a watcher hears it. The first is empty,
// and says that the watcher now counts.
type Change struct {
	Opened *guard.Card `json:"opened,omitempty"`
	Closed string      `json:"closed,omitempty"` // a request's id
	// Stopped says that the operator stopped the daemon, and so wants no new one.
	Stopped bool `json:"stopped,omitzero"`
}

type none struct{}

func (s *server) operatorAPI() http.Handler {
	mux := http.NewServeMux()
	handle(mux, "status", func(none) (Status, error) {
		watching, _ := s.guard.Desk.Presence()
		summary, err := s.instance.Summary()
		hub, hubErr := s.link.Status()
		return Status{PID: os.Getpid(), Program: s.build.writ.path, Started: s.started, Watching: watching, NoBox: s.boxFault(), Authority: summary, Hub: hub}, errors.Join(err, hubErr)
	})
	handle(mux, "pending", func(none) ([]guard.Card, error) { return s.guard.Cards() })
	handle(mux, "answer", s.guard.Answer)
	handle(mux, "trust", func(trust guard.TrustRecord) (none, error) { return none{}, s.guard.Trust(trust) })
	handle(mux, "open", func(open guard.HostsRecord) (none, error) { return none{}, s.guard.OpenHosts(open) })
	handle(mux, "stir", func(none) (none, error) {
		s.guard.Desk.Stir(time.Now())
		return none{}, nil
	})
	handle(mux, "stop", func(none) (none, error) {
		s.end(errStopped)
		return none{}, nil
	})
	mux.HandleFunc("POST /watch", s.watch)
	s.handleUndo(mux)
	s.handleEvidence(mux)
	s.handleOperations(mux)

	expected := []byte("Bearer " + hex.EncodeToString(s.credential[:]))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.calls.Add(1)
		program, _ := url.PathUnescape(r.Header.Get(programHeader))
		switch {
		case subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), expected) != 1:
			http.Error(w, "this needs the operator's credential", http.StatusUnauthorized)
		case r.URL.Path != "/stop" && s.yieldsTo(program):
			s.end(errReplaced)
			s.stopAccepting()
			http.Error(w, errReplaced.Error(), http.StatusServiceUnavailable)
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func (s *server) boxFault() string {
	if err := s.guard.Boxes.Check(); err != nil {
		return err.Error()
	}
	return ""
}

func handle[In, Out any](mux *http.ServeMux, name string, operation func(In) (Out, error)) {
	mux.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) {
		var in In
		if err := json.UnmarshalRead(http.MaxBytesReader(w, r.Body, maxBody), &in); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		out, err := operation(in)
		switch {
		case err == nil:
			_ = json.MarshalWrite(w, out, anyBytes)
		case isRefusal(err):
			http.Error(w, err.Error(), http.StatusConflict)
		default:
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}

// watch streams the queue. For as long as it does, hooks may wait for an answer.
func (s *server) watch(w http.ResponseWriter, r *http.Request) {
	defer s.guard.Desk.Arrive(time.Now())()
	encoder := jsontext.NewEncoder(w, anyBytes)
	send := func(change Change) { _ = json.MarshalEncode(encoder, change) }
	send(Change{})
	_ = s.guard.Follow(r.Context(), func(closed []string, opened []guard.Card) {
		for _, id := range closed {
			send(Change{Closed: id})
		}
		for _, card := range opened {
			send(Change{Opened: &card})
		}
		_ = http.NewResponseController(w).Flush()
	})
	if r.Context().Err() != nil {
		send(Change{Stopped: errors.Is(context.Cause(r.Context()), errStopped)})
	}
}
