package hub

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"maps"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/semaphore"

	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

// A call answers a machine, whose credential the hub checks again as it does so.
type call func(ctx context.Context, m team.Machine, body []byte) (any, error)

func decode[In any](body []byte) (in In, err error) {
	if json.Unmarshal(body, &in) != nil {
		return in, &wire.Refusal{Status: http.StatusBadRequest, Why: "the call does not have its shape"}
	}
	return in, nil
}

func decoded[In any](answer func(context.Context, team.Machine, In) (any, error)) call {
	return func(ctx context.Context, m team.Machine, body []byte) (any, error) {
		in, err := decode[In](body)
		if err != nil {
			return nil, err
		}
		return answer(ctx, m, in)
	}
}

// MachinePaths lists all that a machine can call, so that a test of who may do so misses none.
func (s *Server) MachinePaths() []string {
	return append(slices.Sorted(maps.Keys(s.calls())), wire.JoinPath)
}

// calls are all that an enrolled machine can ask, by path.
func (s *Server) calls() map[string]call {
	return map[string]call{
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
	in, err := decode[wire.Sync](lines[0])
	if err != nil {
		return nil, err
	}
	out, taken, err := m.Sync(ctx, in, lines[1:])
	if s.metrics.records.Add(float64(taken)); errors.Is(err, team.ErrNewFork) {
		s.metrics.forks.Inc()
	}
	return out, err
}

func (s *Server) join(ctx context.Context, x *exchange) (record any, err error) {
	size, err := sizeOf(x.request, maxJoin)
	if err != nil {
		return nil, err
	}
	body, err := readBody(x.request, size)
	if err != nil {
		return nil, err
	}
	err = s.limits.lookUp(ctx, x.address, func() error {
		in, err := decode[wire.Join](body)
		if err == nil {
			record, err = s.Hub.Join(ctx, in)
		}
		return err
	})
	return record, err
}

// admit reads no body until the credential has been found good, and the machine is within its limits.
func (s *Server) admit(answer call) func(context.Context, *exchange) (any, error) {
	return func(ctx context.Context, x *exchange) (any, error) {
		header := x.request.Header.Get("Authorization")
		credential, _ := wire.ParseCredential(header)
		m, key := s.Hub.Machine(credential), sha256.Sum256([]byte(header))
		c, known := s.limits.machines.Get(key)
		if !known {
			if err := s.limits.lookUp(ctx, x.address, func() error { return m.Check(ctx) }); err != nil {
				return nil, err
			}
			c = remember(s.limits.machines, key, &caller{newAllowance(s.MachineRate), semaphore.NewWeighted(callsAtOnce)})
		}
		x.note("tenant", m.Tenant, "machine", m.Machine)
		out, err := s.answerWithin(ctx, c, x.request, func(body []byte) (any, error) { return answer(ctx, m, body) })
		if refusal := team.AsRefusal(err); errors.Is(err, team.ErrForked) || refusal != nil && refusalKinds[refusal.Status] == "access" {
			s.limits.machines.Remove(key)
		}
		return out, err
	}
}

func (s *Server) answerWithin(ctx context.Context, c *caller, r *http.Request, answer func([]byte) (any, error)) (any, error) {
	size, err := sizeOf(r, wire.MaxBody)
	if !c.allowance.Allow() {
		return nil, errTooOften
	} else if err != nil {
		return nil, err
	} else if err := c.turns.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.turns.Release(1)
	// A small body does not wait behind large ones, since a verdict may wait for it.
	if size > maxHeader {
		release, err := s.setAside(ctx, size)
		if err != nil {
			return nil, err
		}
		defer release()
	}
	body, err := readBody(r, size)
	if err != nil {
		return nil, err
	} else if err := s.limits.connections.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.limits.connections.Release(1)
	return answer(body)
}

func (s *Server) setAside(ctx context.Context, size int64) (release func(), err error) {
	if err := s.limits.bodies.Acquire(ctx, size); err != nil {
		return nil, err
	}
	s.metrics.bodies.Add(float64(size))
	return func() {
		s.metrics.bodies.Sub(float64(size))
		s.limits.bodies.Release(size)
	}, nil
}
