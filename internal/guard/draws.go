package guard

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

const (
	// hubPatience keeps a draw inside the time that a hook waits in silence.
	hubPatience = 8 * time.Second
	// startAllowance is how long a draw that is let through has to begin. A freeze that starts sooner applies to it.
	startAllowance = 2 * time.Minute
)

// A Hub runs the detector for a machine that has joined it, so that two machines cannot spend one balance.
type Hub interface {
	// Outstanding forwards the records so far, and returns the reservations that the hub still holds for this machine.
	Outstanding(ctx context.Context) ([]format.Name, error)
	// Reserve returns the hub's signature, or its [*mandate.Refusal].
	Reserve(ctx context.Context, r format.Reservation) ([]byte, error)
}

// A bid is an action that is cleared to run, but for its draw.
type bid struct {
	policy.Question
	actionHash string
	approvers  []format.Hash // their mandates
	until      time.Time
}

// draw records a ruling on an action with a draw. If the action would run, that first takes a reservation.
func (g *Guard) draw(ruling *Ruling, rules Rules, record func() error) error {
	ctx, cancel := context.WithTimeout(context.Background(), hubPatience) // from before the wait for other draws
	defer cancel()
	g.drawing.Lock()
	defer g.drawing.Unlock()
	// A draw that was read under other statements must neither take a resolution nor make a conflict.
	if c, err := g.Charter(); err != nil || c.Version != rules.Charter.Version {
		return cmp.Or(err, errOutdated)
	}
	b, runs := bid{Question: ruling.Question, actionHash: ruling.ActionHash, until: g.Now()}, ruling.Unattended()
	if !runs {
		request, err := standing(g.Ledger, g.Now(), ruling)
		if err != nil {
			return err
		} else if request != nil && request.Grants(ruling.Run) {
			b.approvers, runs = request.Backing(rules.Charter, g.Now())
		}
	}
	if !runs {
		return record()
	}
	held, err := g.reserve(ctx, b)
	if denial, denied := errors.AsType[*mandate.Refusal](err); denied {
		ruling.Decision, ruling.Mandate = policy.Refusal(denial.Rule, denial), ""
		return g.record(ruling, rules)
	} else if err != nil {
		return err
	}
	if ruling.reservation, ruling.Reserved = held, held.ID; len(held.Mandates) > 0 {
		ruling.Mandate = held.Mandates[0]
	}
	return record()
}

// reserveGranted counts a grant as in flight from the moment that it is given. After a refusal the grant stands, and its use tries again.
func (g *Guard) reserveGranted(request *approval.Request) error {
	if request.Draw == nil || request.State != approval.Granted {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), hubPatience)
	defer cancel()
	g.drawing.Lock()
	defer g.drawing.Unlock()
	c, err := g.Charter()
	if err != nil {
		return err
	}
	// A call may have used the grant meanwhile, and its draw would then count twice.
	if request, err = approval.Get(g.Ledger, request.ID); errors.Is(err, approval.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	if approvers, enough := request.Backing(c, g.Now()); enough && request.State == approval.Granted {
		_, err = g.reserve(ctx, bid{request.Question, request.ActionHash, approvers, request.Expires})
	}
	return err
}

// reserve needs g.drawing. It tries each of the agent's mandates until one has room.
func (g *Guard) reserve(ctx context.Context, b bid) (*format.Reservation, error) {
	c, err := g.Charter()
	if err != nil {
		return nil, err
	}
	held, err := g.sweep(c)
	if err != nil {
		return nil, err
	} else if i := slices.IndexFunc(held, func(h *mandate.Held) bool { return string(h.ActionHash) == b.actionHash }); i >= 0 {
		h := held[i]
		if charges(&h.Reservation, b.approvers) {
			return &h.Reservation, nil
		} else if err := g.Ledger.Write(func(tx *ledger.Tx) error { return mandate.Settle(tx, h.Machine, h.ID, false) }); err != nil {
			return nil, err
		}
	}
	choices, err := c.Require(b.Question, g.Now(), mandate.AgentHolders(b.Agent)...)
	if err != nil {
		return nil, err
	}
	r := format.Reservation{
		ActionHash: format.Hash(b.actionHash), Draw: *b.Draw, Machine: machineOf(c), Registry: c.RegistryID, Until: format.TimeOf(b.until.Add(startAllowance)),
	}
	for i := 0; ; i++ {
		if r.ID = format.Name(strings.ToLower(rand.Text())); choices != nil {
			r.Mandates = append([]format.Hash{choices[i]}, b.approvers...)
		}
		err := g.ask(ctx, c, &r)
		if denial, denied := errors.AsType[*mandate.Refusal](err); !denied || denial.Rule != mandate.OverMandate || i+1 >= len(choices) {
			return &r, err
		}
	}
}

// ask puts a reservation to the detector: the hub's, if there is one.
func (g *Guard) ask(ctx context.Context, c *mandate.Charter, r *format.Reservation) (err error) {
	if c.Hub == nil {
		var denial *mandate.Refusal
		err = g.Ledger.Write(func(tx *ledger.Tx) (err error) {
			denial, err = mandate.Reserve(tx, c, *r)
			return err
		})
		if err == nil && denial != nil {
			return denial
		}
		return err
	}
	signature, err := g.askHub(ctx, c, r)
	if denial, denied := errors.AsType[*mandate.Refusal](err); denied && slices.Contains(mandate.Rules, denial.Rule) {
		return denial
	} else if err != nil {
		return &mandate.Refusal{Rule: mandate.NotReserved, Why: fmt.Sprintf("a %s must be reserved at the team's hub, and was not: %v", mandate.Describe(r.Draw), err)}
	}
	return g.Ledger.Write(func(tx *ledger.Tx) error { return mandate.Receive(tx, c, *r, signature) })
}

// askHub first has the hub count no more than this machine really holds, or a lost answer would make a false conflict.
func (g *Guard) askHub(ctx context.Context, c *mandate.Charter, r *format.Reservation) ([]byte, error) {
	for disowned := true; disowned; {
		outstanding, err := g.Hub.Outstanding(ctx)
		if err == nil {
			disowned, err = g.disown(c, outstanding)
		}
		if err != nil {
			return nil, err
		}
	}
	var err error
	if r.After, err = ledger.Size(g.Ledger); err != nil {
		return nil, err
	}
	return g.Hub.Reserve(ctx, *r)
}

func (r *Ruling) reservedAt(now time.Time) bool {
	return r.reservation != nil && format.TimeOf(now) < r.reservation.Until
}

// charges reports whether a reservation counts against each of these approvers' mandates.
func charges(r *format.Reservation, approvers []format.Hash) bool {
	return !slices.ContainsFunc(approvers, func(id format.Hash) bool { return !slices.Contains(r.Mandates, id) })
}

func machineOf(c *mandate.Charter) string {
	if c.Hub == nil {
		return ""
	}
	return string(c.Hub.Enrolment.Machine)
}
