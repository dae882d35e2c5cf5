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
	packetsAtOnce = 4
	// maxUnusable keeps an agent from asking until a failure that is badly worded comes out as a pass.
	maxUnusable = 2
	// authorsReach is how many records before an approval are searched for who wrote the work.
	authorsReach = 5000
)

// keepSeatKeys remembers, in memory only, what the seats need of an operator's
// variables. The daemon has none of its own, and never takes an agent's.
func (g *Gate) keepSeatKeys(r Errand) {
	rules, err := g.Guard.Rules(r.Workspace)
	if err != nil || !r.Operator || r.Remembered && len(r.Env) == 0 {
		return
	}
	env := model.Needs(rules.Seats, r.Env)
	if kept := g.seatEnv.Load(); kept != nil && r.Remembered {
		env = append(slices.DeleteFunc(env, func(entry string) bool {
			name, _, _ := strings.Cut(entry, "=")
			return slices.ContainsFunc(*kept, func(newer string) bool { return strings.HasPrefix(newer, name+"=") })
		}), *kept...)
	}
	g.seatEnv.Store(&env)
}

// candidates returns the configured seats, in order.
func (t *trial) candidates() (all []candidate, err error) {
	rules, err := t.Guard.Rules(t.Workspace)
	if err != nil || len(rules.Seats) == 0 {
		return nil, err
	}
	agents, err := ledger.Column[string](t.Guard.Ledger, "SELECT DISTINCT body ->> 'agent' FROM records WHERE idx > ? AND +type = 'decision' AND body ->> 'workspace' = ?",
		int64(t.basis.Index)-authorsReach, t.Workspace)
	for _, seat := range rules.Seats {
		all = append(all, candidate{seat, slices.ContainsFunc(agents, func(agent string) bool { return t.Makers[agent] == seat.Maker })})
	}
	return all, err
}

// askSeats puts each packet that has no answer to its seats, and says by its digest what hindered that.
func (t *trial) askSeats(ctx context.Context) (hindrances map[string]string, err error) {
	const byHand = " The operator can answer it: `writ packet show`."
	waiting := slices.DeleteFunc(slices.Clone(t.outcome.Round.Review.Packets), func(p outcome.Issued) bool { return p.Reviewer != nil })
	if len(waiting) == 0 {
		return nil, nil
	}
	all, err := t.candidates()
	if err != nil {
		return nil, err
	}
	q := inquiry{trial: t, env: t.seatEnv.Load(), troubles: map[string][]string{}}
	hindrances = map[string]string{}
	var asking sync.WaitGroup
	slots := make(chan struct{}, packetsAtOnce)
	for _, issued := range waiting {
		switch seats := eligible(all, issued); {
		case issued.Unusable >= maxUnusable && !t.Operator:
			hindrances[issued.Digest] = "The seat's answers were unusable." + byHand
		case len(all) == 0:
			hindrances[issued.Digest] = "No seat is configured." + byHand
		case len(seats) < vacancies(issued):
			hindrances[issued.Digest] = fmt.Sprintf("Too few seats are configured: add %d to `seats` in the file that `writ config path` names.", vacancies(issued)-len(seats)) + byHand
		case q.env == nil:
			hindrances[issued.Digest] = "A seat is asked once the operator has run `writ gate`, which brings its key."
		default:
			asking.Go(func() {
				slots <- struct{}{}
				defer func() { <-slots }()
				q.ask(ctx, issued.Digest, seats)
			})
		}
	}
	asking.Wait()
	for digest, troubles := range q.troubles {
		slices.Sort(troubles)
		hindrances[digest] = strings.Join(troubles, " ") + " `writ gate` asks again those that have not answered." + byHand
	}
	return hindrances, errors.Join(q.err, ctx.Err())
}

// An inquiry is several packets being asked at once.
type inquiry struct {
	*trial
	env *[]string

	mu       sync.Mutex          // also over the outcome
	troubles map[string][]string // by packet
	err      error
}

// ask puts a packet to as many seats at once as it lacks, and to others in place of those that give no answer that counts.
func (q *inquiry) ask(ctx context.Context, digest string, seats []candidate) {
	p, err := storedPacket(q.Guard.Ledger, digest)
	q.locked(func() error { return err })
	for ctx.Err() == nil {
		var chosen []candidate
		q.locked(func() error {
			chosen, seats = choose(seats, *q.outcome.Round.Review.Find(digest))
			return nil
		})
		if len(chosen) == 0 {
			return
		}
		var asking sync.WaitGroup
		for _, seat := range chosen {
			q.say("asking %s about the packet %.12s", seat.Name, digest)
			asking.Go(func() {
				// An agent that could cut a slow answer short could wait for a quick one.
				reply, askErr := model.Ask(q.Life, seat.Seat, *q.env, p.Prompt())
				q.locked(func() error { return q.take(seat, p, reply, askErr) })
			})
		}
		asking.Wait()
	}
}

// locked takes no step after one has failed, which may have left the outcome ahead of its records.
func (q *inquiry) locked(step func() error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.err == nil {
		q.err = step()
	}
}

func (q *inquiry) take(seat candidate, p packet.Packet, reply model.Reply, askErr error) error {
	var judgments []packet.Judgment
	if askErr == nil {
		judgments, askErr = p.Read([]byte(reply.Text))
	}
	if askErr == nil {
		reviewer := outcome.Reviewer{Name: seat.Name, Maker: seat.Maker, Model: seat.Model, SameProvider: seat.sameProvider}
		record := outcome.JudgmentRecord{Reviewer: reviewer, Judgments: judgments, InputTokens: reply.InputTokens, OutputTokens: reply.OutputTokens}
		if p.Seats > 1 {
			return q.hear(p, record)
		}
		return q.judge(p, record)
	}
	why := redact.Text(fmt.Sprintf("The seat %s gave none that counts: %s.", seat.Name, strings.TrimSuffix(askErr.Error(), ".")), maxMessage)
	q.troubles[p.Digest] = append(q.troubles[p.Digest], why)
	if _, malformed := errors.AsType[*packet.AnswerError](askErr); !malformed && !errors.Is(askErr, model.ErrCutOff) && !errors.Is(askErr, model.ErrRefused) {
		return nil
	}
	q.outcome.Round.Review.Find(p.Digest).Unusable++
	return q.save(q.outcome, outcome.RefusalRecord{About: q.outcome.About(), Of: "answer", Why: why})
}
