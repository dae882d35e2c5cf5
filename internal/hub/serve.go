package hub

import (
	"cmp"
	"context"
	"log/slog"
	"net"
	"net/http"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/hub/team"
)

// A Config is how a replica is run.
type Config struct {
	Open                       func(context.Context) (*team.Hub, error)
	Listen, MetricsListen, URL string
	CertFile, KeyFile          string
	BehindProxy                bool
	Provider                   console.Provider
}

// Serve runs a replica until ctx ends.
func Serve(ctx context.Context, c Config) error {
	h, err := c.Open(ctx)
	if err != nil {
		return err
	}
	defer h.Close()
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return err
	}
	address := listener.Addr().String()
	pages := &console.Team{Hub: h, URL: cmp.Or(c.URL, "http://"+address), Provider: c.Provider, Life: ctx}
	server := &http.Server{Handler: (&Server{Hub: h, Pages: pages.Handler()}).Handler()}
	slog.Info("listening", "address", address, "url", pages.URL)
	go func() { _ = server.Serve(listener) }()
	<-ctx.Done()
	return server.Close()
}
