package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/team"
)

// shutdownLimit is within the half minute that orchestrators allow.
const shutdownLimit = 20 * time.Second

// A replica is a [Server] over its whole life, which may begin with the database down.
type replica struct {
	Config
	metrics *metrics
	handler atomic.Pointer[http.Handler]
	server  *Server // nil until the database has answered
	chores  sync.WaitGroup
}

// Serve runs a replica until ctx ends, and then finishes the calls under way. It waits for a database that is down.
func Serve(ctx context.Context, c Config) error {
	r, cert := &replica{Config: c, metrics: newMetrics()}, &certificate{certFile: c.CertFile, keyFile: c.KeyFile}
	if err := r.check(); err != nil {
		return err
	}
	front, scheme := newHTTPServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) { (*r.handler.Load()).ServeHTTP(w, request) })), "http://"
	if c.CertFile != "" {
		if _, err := cert.load(); err != nil {
			return err
		}
		front.TLSConfig, scheme = cert.config(), "https://"
	}
	listener, err := net.Listen("tcp", c.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	defer listener.Close()
	r.URL = cmp.Or(r.URL, scheme+listener.Addr().String())
	life, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	where := []any{"address", listener.Addr().String(), "url", r.URL, "version", authority.Version()}
	if c.MetricsListen != "" {
		side, err := net.Listen("tcp", c.MetricsListen)
		if err != nil {
			return fmt.Errorf("--metrics-listen: %w", err)
		}
		server := newHTTPServer(r.metrics.handler())
		defer server.Close()
		go func() { stop(server.Serve(side)) }()
		where = append(where, "metrics", side.Addr().String())
	}
	r.route(&Server{BehindProxy: c.BehindProxy, metrics: r.metrics})
	if err := r.connect(life); err != nil && ctx.Err() == nil && !store.IsOutage(err) {
		return err
	}
	slog.Info("listening", where...)
	if c.CertFile != "" {
		r.chores.Go(func() { every(life, time.Second, cert.reload) })
		go func() { stop(front.ServeTLS(listener, "", "")) }()
	} else {
		go func() { stop(front.Serve(listener)) }()
	}
	every(life, time.Second, func() {
		if r.server != nil {
			return
		} else if err := r.connect(life); store.IsOutage(err) {
			slog.Warn("waiting for the database", "why", err)
		} else if err != nil {
			stop(err)
		}
	})
	r.shutDown(front)
	if ctx.Err() != nil {
		return nil
	}
	return context.Cause(life)
}

// newHTTPServer sets no limit on a whole answer, which would end streams and long exports. See [exchange.writing].
func newHTTPServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, ReadTimeout: patience, IdleTimeout: 2 * patience, MaxHeaderBytes: maxHeader,
		// HTTP/2 takes in a body before anybody has asked for it.
		HTTP2:    &http.HTTP2Config{MaxReceiveBufferPerConnection: 256 << 10, WriteByteTimeout: patience},
		ErrorLog: slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
}

func (r *replica) route(s *Server) { r.handler.Store(new(s.Handler())) }

// connect opens the database, and starts all that needs it.
func (r *replica) connect(life context.Context) error {
	h, err := r.Open(life)
	if err != nil {
		return err
	} else if err := h.Attend(life); err != nil {
		h.Close()
		return err
	}
	pages := &console.Team{Hub: h, URL: r.URL, Provider: r.Provider, Life: life}
	r.server = &Server{Hub: h, Pages: pages.Handler(), BehindProxy: r.BehindProxy, MachineRate: r.MachineRate, metrics: r.metrics}
	r.metrics.watch(h.DB.Pool)
	r.route(r.server)
	r.chores.Go(func() { r.attend(life) })
	r.chores.Go(func() { (&courier{h, r.URL, r.metrics, webhookClient(r.WebhookPrivate)}).run(life) })
	return nil
}

// attend keeps the replica's lease, and logs each change in its readiness.
func (r *replica) attend(life context.Context) {
	last := "starting"
	every(life, team.ReplicaLease/5, func() {
		ctx, cancel := context.WithTimeout(life, probeLimit)
		defer cancel()
		err, why := r.server.Hub.Attend(ctx), r.server.unready()
		switch {
		case why == last || life.Err() != nil:
		case why == "":
			r.metrics.ready.Set(1)
			slog.Info("ready")
		default:
			r.metrics.ready.Set(0)
			slog.Warn("not ready", "why", why, "database", err)
		}
		last = why
	})
	r.metrics.ready.Set(0)
}

func (r *replica) shutDown(front *http.Server) {
	slog.Info("stopping")
	if r.server != nil {
		r.server.stopping.Store(true)
		time.Sleep(r.Drain)
	}
	ctx, cancel := context.WithTimeout(context.Background(), shutdownLimit)
	defer cancel()
	if err := front.Shutdown(ctx); err != nil {
		slog.Warn("some calls were cut short", "why", errors.Join(err, front.Close()))
	}
	r.chores.Wait()
	if r.server != nil {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		_ = r.server.Hub.Depart(ctx) // or else the lease runs out
		r.server.Hub.Close()
	}
}

// every does something now, and after each pause until ctx ends.
func every(ctx context.Context, pause time.Duration, do func()) {
	for ctx.Err() == nil {
		do()
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}
