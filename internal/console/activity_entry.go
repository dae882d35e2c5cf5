package console

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/console/index"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/guard/undo"
	"github.com/writ/writ/internal/narrate"
)

// An entry is one call from its decision to its end, or a record that belongs to no call.
type entry struct {
	Story  []moment
	More   int
	Action *index.Action // nil if it is no call
	Answer string        // what came of asking
	Ending string
	Failed bool
	Paths  int // how many it changed, which the ledger knows after the snapshots are gone
	Steps  []undo.Touch
	Day    string // set on the first of each day

	steps []undo.About
}

// A moment is one record in words.
type moment struct {
	narrate.Line
	Index uint64
	Time  time.Time
}

func (m moment) Clock() string { return m.Time.Local().Format(time.TimeOnly) }

func (e entry) First() moment { return e.Story[0] }
func (e entry) Brief() string {
	return narrate.Action(e.Action.Tool, e.Action.Summary, e.Action.Question)
}

// Next is the index before which a timeline has this entry first.
func (e entry) Next() uint64 { return e.First().Index + 1 }

func (e entry) Undone() bool { return len(e.Steps) > 0 && e.Steps[len(e.Steps)-1].Undone }

// Did is what a step did to a path, by the verb that would put it back.
func (entry) Did(verb undo.Verb) string {
	return map[undo.Verb]string{undo.Restore: "deleted", undo.Revert: "changed", undo.Remove: "created"}[verb]
}

var (
	routeWords  = map[guard.Route]string{guard.Granted: "approved", guard.Continued: "approved", guard.Prompted: "at the prompt"}
	answerWords = map[approval.Choice]string{approval.Reject: "rejected"}
)

// tell puts entries into words, and asks the journal what their steps changed.
func (v *visit) tell(found []index.Entry) ([]entry, error) {
	entries, ids, day := make([]entry, len(found)), map[string][]string{}, ""
	for i := range entries {
		e := &entries[i]
		for _, record := range found[i].Records {
			if err := e.add(record); err != nil {
				return nil, err
			}
		}
		for _, step := range e.steps {
			ids[step.Workspace] = append(ids[step.Workspace], step.Step)
		}
		if its := e.First().Time.Local().Format("Monday 2 January 2006"); its != day {
			e.Day, day = its, its
		}
		e.More = found[i].More
	}
	for workspace, ids := range ids {
		touches, err := v.console.Guard.Journal.Touched(workspace, ids)
		if err != nil {
			return nil, err
		}
		for i, e := range entries {
			for _, step := range e.steps {
				if touch, kept := touches[step.Step]; kept {
					entries[i].Steps = append(entries[i].Steps, touch)
				}
			}
		}
	}
	return entries, nil
}

func (e *entry) add(record ledger.Record) error {
	line, err := narrate.Record(record)
	if err != nil {
		return err
	}
	e.Story = append(e.Story, moment{line, record.Index, record.Time})
	switch record.Type {
	case "decision":
		action, err := index.ActionOf(record)
		e.Action, e.Answer = cmp.Or(e.Action, &action), cmp.Or(routeWords[action.Route], string(action.Route), e.Answer)
		return err
	case "answer":
		var r approval.AnswerRecord
		err = json.Unmarshal(record.Body, &r)
		e.Answer = cmp.Or(answerWords[r.Answer], "approved")
	case "close":
		var r approval.CloseRecord
		if err = json.Unmarshal(record.Body, &r); e.Answer != "approved" && e.Answer != "rejected" {
			e.Answer = r.Why
		}
	case "snapshot":
		var r undo.SnapshotRecord
		err = json.Unmarshal(record.Body, &r)
		e.steps = append(e.steps, r.About)
	case "change":
		var r undo.ChangeRecord
		err = json.Unmarshal(record.Body, &r)
		e.Paths += r.Paths
	case "exit": // what Writ saw outranks what the agent says
		var r guard.ExitRecord
		err = json.Unmarshal(record.Body, &r)
		if e.Ending, e.Failed = "ok", r.Code != 0 || r.Signal != 0 || r.Fault != ""; e.Failed {
			e.Ending, _, _ = strings.Cut(line.Text, ", after ")
		}
	case "result":
		if e.Ending == "" {
			e.Ending, e.Failed = line.Text, line.Text != "ok"
		}
	}
	return err
}
