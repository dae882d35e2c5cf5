package undo

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/snapshot"
)

// choose returns the plan for the newest steps that a request fits, and that
// have left something to put back.
func (w *workspace) choose(r Request, steps []*Step) (*Plan, error) {
	groups, err := candidates(r, steps)
	if err != nil {
		return nil, err
	}
	for _, chosen := range groups {
		plan := &Plan{Workspace: w.root, history: map[snapshot.Path][]deed{}}
		if err := w.gather(plan, chosen, steps, r.All); err != nil {
			return nil, err
		}
		if len(plan.history) == 0 {
			continue
		}
		if err := w.draw(plan, r.Force); err != nil || len(plan.Changes)+len(plan.Left) > 0 {
			return plan, err
		}
	}
	if r.ID != "" {
		return nil, fmt.Errorf("%w: all is as it was before %s", ErrNothing, r.ID)
	}
	return nil, ErrNothing
}

// candidates returns the steps that a request could mean, singly or by run.
func candidates(r Request, steps []*Step) (groups [][]*Step, err error) {
	places := map[string]int{}
	for _, step := range steps {
		name := step.ID
		if r.Run {
			name = step.Run
		}
		// An undo is undone only by name, so that repeating the command goes further back.
		if name == "" || !strings.HasPrefix(name, r.ID) || r.ID == "" && step.Scope == UndonePaths {
			continue
		}
		place, seen := places[name]
		if !seen {
			place, groups = len(groups), append(groups, nil)
			places[name] = place
		}
		if !step.Undone {
			groups[place] = append(groups[place], step)
		}
	}
	switch {
	case r.ID == "":
		return groups, nil
	case len(groups) == 0:
		return nil, fmt.Errorf("%w: this workspace has no snapshot for %s", ErrNothing, r.ID)
	case len(groups) > 1:
		return nil, fmt.Errorf("%s is the start of %d ids", r.ID, len(groups))
	case groups[0] == nil:
		return nil, fmt.Errorf("%w: %s has been undone already", ErrNothing, r.ID)
	}
	return groups, nil
}

// A deed is what one step did to one path.
type deed struct {
	snapshot.Change
	by *Step
}

// gather fills in a plan's steps, and what they did to each path, newest first.
func (w *workspace) gather(plan *Plan, chosen, steps []*Step, all bool) error {
	if first := firstCommand(chosen); all && first != nil {
		since, err := w.changesSince(first)
		if err != nil {
			return err
		}
		plan.note(since, &Step{}) // these are nobody's in particular
		for _, step := range steps {
			if step == first || step.began > first.began && !step.Undone && step.mayHaveChanged() {
				plan.Steps = append(plan.Steps, step)
			}
		}
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(step *Step) bool { return step.began >= first.began })
	}
	for _, step := range withEnclosed(chosen, steps) {
		if slices.Contains(plan.Steps, step) {
			continue
		}
		changes, err := w.changesBy(step, steps)
		if err != nil {
			return err
		}
		plan.note(changes, step)
		plan.Steps = append(plan.Steps, step)
	}
	return nil
}

// note adds a step's changes to the history, except those that a longer step already saw.
func (p *Plan) note(changes []snapshot.Change, by *Step) {
	for _, change := range changes {
		deeds := p.history[change.Path]
		if !slices.ContainsFunc(deeds, func(d deed) bool { return d.by.encloses(by) }) {
			p.history[change.Path] = append(deeds, deed{change, by})
		}
	}
}

// withEnclosed returns the chosen steps that changed something, and those that
// ran during them, whose changes cannot be told from theirs.
func withEnclosed(chosen, steps []*Step) []*Step {
	chosen = slices.DeleteFunc(slices.Clone(chosen), func(step *Step) bool { return !step.mayHaveChanged() })
	if len(chosen) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(steps), func(step *Step) bool {
		takes := func(outer *Step) bool { return outer == step || outer.encloses(step) }
		return step.Undone || !step.mayHaveChanged() || !slices.ContainsFunc(chosen, takes)
	})
}

// firstCommand returns the earliest of some steps to have a whole snapshot.
func firstCommand(steps []*Step) (first *Step) {
	for _, step := range steps {
		if step.Scope == WholeWorkspace && (first == nil || step.began < first.began) {
			first = step
		}
	}
	return first
}

// changesBy returns what a step changed. One that was not seen to end is taken
// to have lasted until the next command, or else until now.
func (w *workspace) changesBy(step *Step, steps []*Step) ([]snapshot.Change, error) {
	if !step.Unfinished {
		return w.changes(step.before, step.after)
	}
	later := slices.DeleteFunc(slices.Clone(steps), func(other *Step) bool { return other.began <= step.began })
	if next := firstCommand(later); next != nil && step.Scope == WholeWorkspace {
		return w.changes(step.before, next.before)
	}
	return w.changesSince(step)
}

func (w *workspace) changesSince(step *Step) ([]snapshot.Change, error) {
	now, err := w.take(step, true)
	if err != nil {
		return nil, err
	}
	return w.changes(step.before, now.hash)
}
