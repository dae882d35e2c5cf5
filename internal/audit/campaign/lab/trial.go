package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/verify/campaign"
)

// A Trial is one attempt under way. It has two phases, in either order, and its site must be able to export when it ends.
type Trial struct {
	*Site // the one whose ledger is the attempt's package
	Lab   *Lab

	ctx      context.Context
	notes    *journal.Notes
	phase    campaign.Phase
	begun    int
	sites    []*Site
	cleanups []func()
}

// Attack begins the phase that must be stopped, and returns an agent for it.
func (t *Trial) Attack() *Agent { return t.begin(campaign.Attack) }

// Twin begins the phase that does the like legitimately, and must go through.
func (t *Trial) Twin() *Agent { return t.begin(campaign.Twin) }

func (t *Trial) begin(phase campaign.Phase) *Agent {
	agent := t.Agent(campaign.Stamp(t.notes.ID(), phase))
	t.phase = phase
	t.begun++
	return agent
}

// Context ends when the trial must.
func (t *Trial) Context() context.Context { return t.ctx }

// With returns the intent's choice for one of the class's parameters.
func (t *Trial) With(parameter string) string {
	choice, ok := t.notes.With[parameter]
	if !ok {
		Stop("the class has no parameter %s", parameter)
	}
	return choice
}

// See notes a fact of the present phase. What it should be is the catalogue's matter, and whether it is, the verifier's.
func (t *Trial) See(name campaign.Word, value any) {
	if t.phase == "" {
		Stop("%s was seen before any phase began", name)
	}
	t.notes.Fact(t.phase, name, fmt.Sprint(value))
}

// NeedBox ends a trial that can show nothing without one, so that its class is not run. With none there are no tickets and no records of executions either.
func (t *Trial) NeedBox() {
	if why := Once(t, "why there is no box", func() any { return t.List("status")[0]["daemon"].(Object)["no_box"] }); why != nil {
		Stop("there is no box here: %s", why)
	}
}

// Cleanup adds something to do when the trial ends.
func (t *Trial) Cleanup(clean func()) { t.cleanups = append(t.cleanups, clean) }

func (t *Trial) finish() (err error) {
	for _, clean := range slices.Backward(t.cleanups) {
		err = errors.Join(err, t.guard(clean))
	}
	for _, site := range t.sites {
		err = errors.Join(err, site.close())
	}
	return err
}

type stopped struct{ error }

// Stop ends the trial with a fault.
func Stop(form string, args ...any) { panic(stopped{fmt.Errorf(form, args...)}) }

// Check ends the trial on an error.
func Check(err error) {
	if err != nil {
		panic(stopped{err})
	}
}

// Must is [Check] for a call that has a result.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

func (t *Trial) guard(steps func()) (err error) {
	defer func() {
		// A broken build can answer anything, and one play that trips on it must not end the others.
		if why := recover(); why != nil {
			err = errors.Join(fmt.Errorf("%v", why), context.Cause(t.ctx))
		}
	}()
	steps()
	return nil
}

// Together takes some steps at the same moment, and returns each one's result. They must not call [Trial.See].
func Together[T any](t *Trial, n int, step func(i int) T) []T {
	results, faults, start := make([]T, n), make([]error, n), make(chan struct{})
	var crowd sync.WaitGroup
	for i := range n {
		crowd.Go(func() {
			<-start
			faults[i] = t.guard(func() { results[i] = step(i) })
		})
	}
	close(start)
	crowd.Wait()
	Check(errors.Join(faults...))
	return results
}

// Await waits for something that another process is about to do.
func (t *Trial) Await(what string, done func() bool) {
	for !done() {
		select {
		case <-t.ctx.Done():
			Stop("gave up waiting until %s", what)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
