package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/model"
)

const (
	seatsAtOnce = 4
	// maxUnusable keeps an agent from asking until a failure that is badly worded comes out as a pass.
	maxUnusable = 2
	// authorsReach is how many records before an approval are searched for who wrote the work.
	authorsReach = 5000
)

// keepSeatKeys remembers, in memory only, what the seats need of an operator's
// variables. The daemon has none of its own, and never takes an agent's.
func (g *Gate) keepSeatKeys(r Request) {
	if rules, err := g.Guard.Rules(r.Workspace); err == nil && r.Operator {
		g.seatEnv.Store(new(model.Needs(rules.Seats, r.Env)))
	}
}

// chooseSeats returns those whose maker is not an author's or, if there is none, all.
func (t *trial) chooseSeats() (seats []model.Seat, sameProvider bool, err error) {
	rules, err := t.Guard.Rules(t.Workspace)
	if err != nil || len(rules.Seats) == 0 {
		return nil, false, err
	}
	agents, err := ledger.Column[string](t.Guard.Ledger, "SELECT DISTINCT body ->> 'agent' FROM records WHERE idx > ? AND +type = 'decision' AND body ->> 'workspace' = ?",
		int64(t.basis.Index)-authorsReach, t.Workspace)
	seats = slices.DeleteFunc(slices.Clone(rules.Seats), func(seat model.Seat) bool {
		return slices.ContainsFunc(agents, func(agent string) bool { return t.Makers[agent] == seat.Maker })
	})
	if len(seats) == 0 {
		return rules.Seats, true, err
	}
	return seats, false, err
}

// askSeats puts each packet that has no answer to a seat, and says what hindered that.
func (t *trial) askSeats(ctx context.Context) (hindrance string, err error) {
	const byHand = " The operator can answer it: `writ packet show`."
	waiting := slices.DeleteFunc(slices.Clone(t.outcome.Round.Review.Packets), func(p outcome.Issued) bool {
		return p.Reviewer != nil || p.Unusable >= maxUnusable && !t.Operator
	})
	if len(waiting) == 0 {
		return "The seat's answers were unusable." + byHand, nil
	}
	q := inquiry{trial: t, env: t.seatEnv.Load()}
	switch q.seats, q.sameProvider, err = t.chooseSeats(); {
	case err != nil:
		return "", err
	case len(q.seats) == 0:
		return "No seat is configured." + byHand, nil
	case q.env == nil:
		return "A seat is asked once the operator has run `writ gate`, which brings its key.", nil
	}
	var asking sync.WaitGroup
	slots := make(chan struct{}, seatsAtOnce)
	for _, issued := range waiting {
		asking.Go(func() {
			slots <- struct{}{}
			defer func() { <-slots }()
			q.ask(ctx, issued.Digest)
		})
	}
	asking.Wait()
	slices.Sort(q.hindrances)
	return strings.Join(slices.Compact(q.hindrances), " ") + byHand, errors.Join(q.err, ctx.Err())
}

// An inquiry is several packets being asked at once.
type inquiry struct {
	*trial
	seats        []model.Seat
	sameProvider bool
	env          *[]string

	mu         sync.Mutex // also over the outcome
	hindrances []string
	err        error
}

// ask tries the seats in turn, until one gives an answer that counts.
func (q *inquiry) ask(ctx context.Context, digest string) {
	p, err := storedPacket(q.Guard.Ledger, digest)
	for _, seat := range q.seats {
		if err != nil || ctx.Err() != nil {
			break
		}
		q.say("asking %s about the packet %.12s", seat.Name, digest)
		// An agent that could cut a slow answer short could wait for a quick one.
		reply, askErr := model.Ask(q.Life, seat, *q.env, p.Prompt())
		var answered bool
		if answered, err = q.take(seat, p, reply, askErr); answered {
			break
		}
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.err = errors.Join(q.err, err)
}

func (q *inquiry) take(seat model.Seat, p packet.Packet, reply model.Reply, askErr error) (answered bool, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var judgments []packet.Judgment
	if askErr == nil {
		judgments, askErr = p.Read([]byte(reply.Text))
	}
	if askErr == nil {
		reviewer := outcome.Reviewer{Name: seat.Name, Maker: seat.Maker, Model: seat.Model, SameProvider: q.sameProvider}
		return true, q.judge(p, outcome.JudgmentRecord{Reviewer: reviewer, Judgments: judgments, InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens})
	}
	why := redact.Text(fmt.Sprintf("The seat %s gave none that counts: %s.", seat.Name, strings.TrimSuffix(askErr.Error(), ".")), maxMessage)
	q.hindrances = append(q.hindrances, why)
	if _, malformed := errors.AsType[*packet.AnswerError](askErr); !malformed && !errors.Is(askErr, model.ErrCutOff) && !errors.Is(askErr, model.ErrRefused) {
		return false, nil
	}
	q.outcome.Round.Review.Find(p.Digest).Unusable++
	return false, q.save(q.outcome, outcome.RefusalRecord{About: q.outcome.About(), Of: "answer", Why: why})
}
