// Package hub is the team's server: a front door to [team], for machines and for people. A replica holds no state of its own.
package hub

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
)

const probeLimit = 5 * time.Second

// A Server is one replica.
type Server struct {
	Hub *team.Hub
	// Pages serves every path that is not a machine's or a probe's.
	Pages http.Handler
	// BehindProxy says that only a proxy can connect, so that the address which it forwards is the caller's.
	BehindProxy bool
	// MachineRate is how many calls a second each machine may make. Zero is no limit.
	MachineRate float64

	metrics  *metrics
	limits   *limits
	probes   singleflight.Group
	stopping atomic.Bool
}

// Handler serves every route. With no hub yet, it says so.
func (s *Server) Handler() http.Handler {
	if s.metrics == nil {
		s.metrics = newMetrics()
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "alive") })
	mux.HandleFunc("GET /readyz", s.serveReadiness)
	if s.Hub == nil {
		mux.Handle("/", s.observe("starting", func(x *exchange) { x.refuse(errNoDatabase) }))
		return mux
	}
	s.limits = newLimits(s.Hub.DB.Config().MaxConns)
	mux.Handle("POST "+wire.JoinPath, s.serveCall(wire.JoinPath, s.join))
	for path, answer := range s.calls() {
		mux.Handle("POST "+path, s.serveCall(path, s.admit(answer)))
	}
	if s.Pages != nil {
		mux.Handle("/", s.observe("console", s.servePage))
	}
	return mux
}

func (s *Server) serveCall(path string, answer func(context.Context, *exchange) (any, error)) http.Handler {
	return s.observe(path, func(x *exchange) {
		ctx, cancel := context.WithTimeout(x.request.Context(), patience)
		defer cancel()
		if out, err := answer(ctx, x); err != nil {
			x.refuse(err)
		} else {
			x.send(http.StatusOK, out)
		}
	})
}

// unready returns why calls should go to another replica, in words that a stranger may read. Probes that overlap share one look at the database.
func (s *Server) unready() string {
	if s.stopping.Load() {
		return "this replica is stopping"
	} else if s.Hub == nil {
		return errNoDatabase.Why
	}
	_, err, _ := s.probes.Do("", func() (any, error) {
		ctx, cancel := context.WithTimeout(context.Background(), probeLimit)
		defer cancel()
		return nil, s.Hub.Ready(ctx)
	})
	switch {
	case err == nil:
		return ""
	case errors.Is(err, authority.ErrReplaced):
		return err.Error()
	case errors.Is(err, store.ErrNewer):
		return "a newer Writ has migrated the database"
	}
	return errNoDatabase.Why
}

func (s *Server) serveReadiness(w http.ResponseWriter, _ *http.Request) {
	if why := s.unready(); why != "" {
		http.Error(w, why, http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ready")
}
