// Package hub is the team's server: a front door to [team], for machines and for people. A replica holds no state of its own.
package hub

import (
	"net/http"

	"github.com/writ/writ/internal/hub/team"
)

// A Server is one replica.
type Server struct {
	Hub *team.Hub
	// Pages serves every path that is not a machine's or a probe's.
	Pages http.Handler
}

// Handler serves every route.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	for path, answer := range s.calls() {
		mux.Handle("POST "+path, s.serveCall(answer))
	}
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, r *http.Request) {
		if s.Hub.DB.Ping(r.Context()) != nil {
			http.Error(w, "the database cannot be reached", http.StatusServiceUnavailable)
		}
	})
	if s.Pages != nil {
		mux.Handle("/", s.Pages)
	}
	return mux
}
