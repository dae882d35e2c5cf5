// Package hub is the team's server: a front door to [team], for machines and for people. A replica holds no state of its own.
package hub

import (
	"net/http"

	"github.com/writ/writ/internal/hub/team"
)

// A Server is one replica.
type Server struct {
	Hub *team.Hub
}

// Handler serves every route.
func (s *Server) Handler() http.Handler {
	mux := http.NewServeMux()
	for path, answer := range s.calls() {
		mux.Handle("POST "+path, s.serveCall(answer))
	}
	return mux
}
