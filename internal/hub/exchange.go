package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
)

// patience is for a request to arrive, for a machine's call to be answered, and for each write. An answer as a whole has no limit.
const patience = time.Minute

// statusGone is counted when a caller hangs up before the answer, as nginx does.
const statusGone = 499

var refusalKinds = map[int]string{
	http.StatusBadRequest: "shape", http.StatusUnauthorized: "access", http.StatusForbidden: "access", http.StatusRequestTimeout: "time",
	http.StatusConflict: "conflict", http.StatusRequestEntityTooLarge: "size", http.StatusTooManyRequests: "rate",
}

var (
	errNoDatabase = &wire.Refusal{Status: http.StatusServiceUnavailable, Why: "the hub cannot reach its database"}
	errFault      = &wire.Refusal{Status: http.StatusServiceUnavailable, Why: "the hub met a fault, which is in its log"}
)

// An exchange is one request and its answer.
type exchange struct {
	http.ResponseWriter
	request *http.Request
	address netip.Addr
	status  int
	notes   []any // for the log
}

func (x *exchange) note(pairs ...any) { x.notes = append(x.notes, pairs...) }

func (x *exchange) WriteHeader(status int) {
	x.status = cmp.Or(x.status, status)
	x.ResponseWriter.WriteHeader(status)
}

func (x *exchange) Write(data []byte) (int, error) {
	defer x.writing()()
	return x.ResponseWriter.Write(data)
}

func (x *exchange) FlushError() error {
	defer x.writing()()
	return http.NewResponseController(x.ResponseWriter).Flush()
}

func (x *exchange) Flush() { _ = x.FlushError() }

func (x *exchange) Unwrap() http.ResponseWriter { return x.ResponseWriter }

// writing drops a reader who stalls. The deadline is lifted between writes, since a stream may be quiet for long.
func (x *exchange) writing() (done func()) {
	x.status = cmp.Or(x.status, http.StatusOK)
	control := http.NewResponseController(x.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(patience))
	return func() { _ = control.SetWriteDeadline(time.Time{}) }
}

// refuse tells the caller a refusal. Of a fault it tells only the log.
func (x *exchange) refuse(err error) {
	refusal := team.AsRefusal(err)
	switch x.note("why", err.Error()); {
	case refusal != nil:
	case errors.Is(x.request.Context().Err(), context.Canceled):
		refusal = &wire.Refusal{Status: statusGone, Why: "the call was given up"}
	case errors.Is(err, context.DeadlineExceeded):
		refusal = &wire.Refusal{Status: http.StatusServiceUnavailable, Why: "the hub or its database is too busy to answer"}
	case store.IsOutage(err):
		refusal = errNoDatabase
	default:
		refusal = errFault
	}
	if refusal.Status == http.StatusTooManyRequests || refusal.Status == http.StatusServiceUnavailable {
		x.Header().Set("Retry-After", "1")
	}
	x.send(refusal.Status, refusal)
}

func (x *exchange) send(status int, value any) {
	x.Header().Set("Content-Type", "application/json")
	x.WriteHeader(status)
	_ = json.MarshalWrite(x, value)
}

// observe counts and logs a route, and survives its panics.
func (s *Server) observe(route string, serve func(*exchange)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		x, began := &exchange{ResponseWriter: w, request: r, address: addressOf(r, s.BehindProxy)}, time.Now()
		defer func() {
			fault, begun := recover(), x.status != 0
			if fault != nil && fault != http.ErrAbortHandler { //nolint:errorlint // net/http compares it so
				s.metrics.panics.Inc()
				slog.Error("a call panicked", "route", route, "why", fmt.Sprint(fault), "stack", string(debug.Stack()))
			}
			if fault != nil && !begun {
				x.refuse(errFault)
			}
			x.writing() // for what is still in the buffer
			s.record(route, x, time.Since(began))
			if fault != nil && begun {
				panic(http.ErrAbortHandler) // so that half an answer does not pass for a whole one
			}
		}()
		serve(x)
	}
}

// record logs the pattern that matched, and never the address that was asked for, in which a secret may travel.
func (s *Server) record(route string, x *exchange, took time.Duration) {
	s.metrics.calls.WithLabelValues(route, strconv.Itoa(x.status)).Inc()
	if x.Header().Get("Content-Type") != "text/event-stream" {
		s.metrics.latency.WithLabelValues(route).Observe(took.Seconds())
	}
	if kind, refused := refusalKinds[x.status]; refused {
		s.metrics.refusals.WithLabelValues(kind).Inc()
	}
	level := slog.LevelInfo
	switch {
	case x.status == http.StatusTooManyRequests, route == wire.SyncPath && x.status == http.StatusOK:
		level = slog.LevelDebug // these come in floods
	case x.status >= http.StatusInternalServerError:
		level = slog.LevelError
	case x.status >= http.StatusBadRequest:
		level = slog.LevelWarn
	}
	slog.Log(x.request.Context(), level, "call", append([]any{"route", x.request.Pattern, "status", x.status, "ms", took.Milliseconds(), "from", x.address}, x.notes...)...)
}
