package council

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model"
)

// A meeting is one pass through a sitting's stages.
type meeting struct {
	*sitting.Sitting
	council  *Council
	matter   matter
	preamble string
	minutes  minutes
	// stuck says that the last meeting could not go on, so even a failure that was paid for is worth another try.
	stuck bool

	motion *Motion         // nil if it only reads the minutes
	wanted context.Context // ends when whoever asked has gone
	chairs map[string]chair
	purse  *purse

	mu      sync.Mutex // over the rest, and the sitting's Seats and Failures
	halt    sitting.Status
	fault   error
	pending map[sitting.Stage]tally
}

// A chair is a seat, and its room for calls at once.
type chair struct {
	model.Seat
	room chan struct{}
}

type tally struct{ begun, ended int }

var stageOrder = []sitting.Stage{sitting.Answering, sitting.Critiquing, sitting.Extracting, sitting.Merging, sitting.Checking, sitting.Synthesizing}

func (c *Council) convene(ctx context.Context, s stored, r *Motion) (*meeting, error) {
	minutes, err := c.replies(s.id)
	m := &meeting{
		Sitting: &sitting.Sitting{
			ID: s.id, Began: s.began, Question: s.matter.Question, Context: c.attachments(s.matter), Budget: s.budget, Seats: slices.Clone(s.matter.Seats),
		},
		council: c, matter: s.matter, preamble: preamble(s.matter), minutes: minutes, stuck: s.status == sitting.Incomplete,
		motion: r, wanted: ctx, chairs: map[string]chair{}, pending: map[sitting.Stage]tally{},
	}
	for _, reply := range minutes {
		m.seat(reply.Seat).Add(reply.Usage)
	}
	m.purse = newPurse(s.budget, minutes)
	return m, err
}

// sit goes through the stages as far as it can, and sets the status.
func (m *meeting) sit() {
	stages := m.deliberate
	if len(m.matter.Claims) > 0 {
		stages = m.compare
	}
	var status sitting.Status
	var whole sync.WaitGroup
	m.spawn(&whole, func() { status = stages() })
	whole.Wait()
	m.Status = cmp.Or(m.halt, status)
	slices.SortStableFunc(m.Failures, func(a, b sitting.Failure) int {
		return cmp.Or(slices.Index(stageOrder, a.Stage)-slices.Index(stageOrder, b.Stage),
			len(a.About)-len(b.About), strings.Compare(a.About, b.About), strings.Compare(a.Seat, b.Seat))
	})
}

// deliberate starts each call as soon as what it needs is there. The status that it returns yields to a halt.
// A halt ends only the stages that lack something, so that all that is in the minutes is shown.
func (m *meeting) deliberate() sitting.Status {
	drafts := m.hear()
	if drafts.unheard.Load() || len(m.Answers) == 0 {
		drafts.wait(m)
		return sitting.Unanswered
	}
	present := m.present()
	var critics sync.WaitGroup
	defer critics.Wait() // after a panic too, or the next meeting would pay for the same calls
	m.spawn(&critics, func() { m.critique(present) })
	gathered := m.gather(drafts.wait(m), present)
	if gathered {
		m.check(present)
	}
	critics.Wait()
	if !gathered || m.halted() || !m.synthesize(present) {
		return sitting.Incomplete
	}
	if m.Flags = flagsOf(m.Sitting); len(m.Flags) > 0 {
		return sitting.Flagged
	}
	return sitting.Answered
}

// present returns the seats that can be reached. One whose answer was cut off or refused can still check others'.
func (m *meeting) present() (names []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, seat := range m.Seats {
		if !slices.ContainsFunc(m.Failures, func(f sitting.Failure) bool {
			return f.Stage == sitting.Answering && f.Seat == seat.Name && f.Cause != sitting.CutOff && f.Cause != sitting.Refused
		}) {
			names = append(names, seat.Name)
		}
	}
	return names
}

func (m *meeting) seat(name string) *sitting.Seat {
	return &m.Seats[m.place(name)]
}

func (m *meeting) place(name string) int {
	return slices.IndexFunc(m.matter.Seats, func(s sitting.Seat) bool { return s.Name == name })
}

func (m *meeting) maker(name string) string { return m.matter.Seats[m.place(name)].Maker }

// stop lets no more calls start. The first reason stands.
func (m *meeting) stop(why sitting.Status, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.halt, m.fault = cmp.Or(m.halt, why), cmp.Or(m.fault, err)
}

func (m *meeting) halted() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.halt != ""
}

// count notes calls that began or ended, and says how the meeting stands.
func (m *meeting) count(stage sitting.Stage, more tally) {
	m.mu.Lock()
	m.pending[stage] = tally{m.pending[stage].begun + more.begun, m.pending[stage].ended + more.ended}
	var stages, seats []string
	for _, s := range stageOrder {
		if t := m.pending[s]; t.ended < t.begun {
			stages = append(stages, fmt.Sprintf("%s %d/%d", s, t.ended, t.begun))
		}
	}
	if len(m.Failures) > 0 && len(stages) > 0 {
		stages = append(stages, fmt.Sprint(len(m.Failures), " failed"))
	}
	for _, seat := range m.Seats {
		seats = append(seats, fmt.Sprint(seat.Name, " ", seat.Tokens()))
	}
	m.mu.Unlock()
	if len(stages) > 0 {
		m.motion.Progress(fmt.Sprintf("%s: %s; tokens: %s", m.ID, strings.Join(stages, ", "), strings.Join(seats, ", ")))
	}
}

// spawn starts work in a group. A panic there halts this meeting, and not the daemon.
func (m *meeting) spawn(group *sync.WaitGroup, work func()) {
	group.Go(func() {
		defer func() {
			if recover() != nil { // its value may quote a secret
				slog.Error("a sitting crashed", "stack", string(debug.Stack()))
				m.stop(sitting.Interrupted, errors.New("the daemon met a fault, and wrote it to its log"))
			}
		}()
		work()
	})
}

// each runs work on every item at once.
func each[T any](m *meeting, items []T, work func(i int, item T)) {
	var all sync.WaitGroup
	for i, item := range items {
		m.spawn(&all, func() { work(i, item) })
	}
	all.Wait()
}
