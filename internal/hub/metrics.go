package hub

import (
	"net/http"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics are one replica's. No label is a tenant's or a caller's to choose.
type metrics struct {
	registry *prometheus.Registry
	factory  promauto.Factory

	calls, refusals, deliveries *prometheus.CounterVec
	latency                     *prometheus.HistogramVec
	records, forks, panics      prometheus.Counter
	ready, bodies               prometheus.Gauge
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	f := promauto.With(prometheus.WrapRegistererWithPrefix("writ_hub_", registry))
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return f.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	return &metrics{
		registry: registry, factory: f,
		calls:      counters("calls_total", "Calls answered.", "route", "status"),
		refusals:   counters("refusals_total", "Calls refused, by the kind of reason.", "reason"),
		deliveries: counters("webhook_deliveries_total", "Tries at a webhook: delivered, failed or abandoned.", "result"),
		records:    counters("records_total", "Records taken from machines.").WithLabelValues(),
		forks:      counters("forks_total", "Machines flagged for a forked ledger.").WithLabelValues(),
		panics:     counters("panics_total", "Calls that panicked.").WithLabelValues(),
		latency:    f.NewHistogramVec(prometheus.HistogramOpts{Name: "call_seconds", Help: "Time to answer, but for event streams."}, []string{"route"}),
		ready:      f.NewGauge(prometheus.GaugeOpts{Name: "ready", Help: "1 while this replica can do all that a hub does."}),
		bodies:     f.NewGauge(prometheus.GaugeOpts{Name: "body_bytes", Help: "Memory set aside for the bodies of calls."}),
	}
}

func (m *metrics) watch(pool *pgxpool.Pool) {
	for state, count := range map[string]func(*pgxpool.Stat) int32{"busy": (*pgxpool.Stat).AcquiredConns, "idle": (*pgxpool.Stat).IdleConns, "limit": (*pgxpool.Stat).MaxConns} {
		m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: "pool_connections", Help: "Connections to the database.", ConstLabels: prometheus.Labels{"state": state}},
			func() float64 { return float64(count(pool.Stat())) })
	}
	m.factory.NewCounterFunc(prometheus.CounterOpts{Name: "pool_wait_seconds_total", Help: "Time spent waiting for a connection."},
		func() float64 { return pool.Stat().EmptyAcquireWaitTime().Seconds() })
}

func (m *metrics) handler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	return mux
}
