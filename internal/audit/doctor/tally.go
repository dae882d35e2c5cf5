package doctor

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
)

// A Tally compares the calls in a run's transcript with its decisions in the ledger.
type Tally struct {
	Agent      string `json:"agent"`
	Run        string `json:"run"`
	Transcript string `json:"transcript"`

	Calls       int `json:"calls"` // the sum of the next three
	Recorded    int `json:"recorded"`
	KnownGaps   int `json:"known_gaps"`
	Unexplained int `json:"unexplained"`

	Decisions int       `json:"decisions"` // of the run, in the ledger
	Missing   []Missing `json:"missing"`
}

// Missing is the calls of one tool that have no record.
type Missing struct {
	Tool  string   `json:"tool"`
	Count int      `json:"count"`
	IDs   []string `json:"ids,omitempty"`
	Gap   string   `json:"gap,omitempty"` // the known gap that explains them
}

// A Query says which run to tally: one in the ledger, or an agent's transcript.
type Query struct {
	Run        string // an id, or the start of one
	Agent      string
	Transcript string
}

// Count tallies a run. It needs no daemon, and with a transcript no ledger.
func Count(s Subject, q Query) (Tally, error) {
	db, err := ledger.OpenReader(s.Dirs.Ledger())
	if err == nil {
		defer db.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return Tally{}, fmt.Errorf("%w; `writ doctor` says what to do", err)
	}
	if q.Run != "" {
		run, err := findRun(db, q.Run)
		if err != nil {
			return Tally{}, err
		} else if q.Agent != "" && q.Agent != run.Agent {
			return Tally{}, fmt.Errorf("the run %s is %s's, not %s's", run.Run, run.Agent, q.Agent)
		}
		q.Run, q.Agent = run.Run, run.Agent
	}
	client, known := agent.Named(q.Agent)
	if !known || client.About().Transcripts == nil {
		return Tally{}, fmt.Errorf("there is no transcript that Writ can read for a run of %s; `writ log --run ID` shows what was recorded", q.Agent)
	}
	transcript, err := q.read(client.About().Transcripts, s.Machine)
	if err != nil {
		return Tally{}, err
	}
	decisions, err := decisionsOf(db, transcript.Run)
	if err != nil {
		return Tally{}, err
	}
	tally := compare(transcript.Calls, decisions, client.About().Gaps)
	tally.Agent, tally.Run, tally.Transcript = q.Agent, transcript.Run, q.Transcript
	return tally, nil
}

func findRun(db *ledger.Reader, start string) (run guard.RunRecord, err error) {
	var ids []string
	if db != nil {
		if ids, err = ledger.Column[string](db, "SELECT run FROM runs WHERE run >= ? AND run < ? ORDER BY run LIMIT 5", start, start+"\U0010FFFF"); err != nil {
			return run, err
		}
	}
	switch {
	case len(ids) == 0:
		return run, fmt.Errorf("the ledger has no run %q: `writ log --type run` lists them, and --agent with --transcript reads one that Writ never saw", start)
	case len(ids) > 1 && ids[0] != start:
		return run, fmt.Errorf("several runs start with %q, such as %s: give more of the id", start, strings.Join(ids, ", "))
	}
	var body []byte
	if err := db.Row("SELECT body FROM records WHERE run = ? AND +type = 'run' LIMIT 1", ids[0]).Scan(&body); err != nil {
		return run, err
	}
	return run, json.Unmarshal(body, &run)
}

// read finds the transcript, unless the query names it.
func (q *Query) read(transcripts agent.Transcripts, m setup.Machine) (t agent.Transcript, err error) {
	if q.Transcript == "" {
		if q.Transcript, err = transcripts.Find(q.Run, m.Home, Variables(m)); errors.Is(err, fs.ErrNotExist) {
			return t, fmt.Errorf("%s has no transcript of the run %s here: name the file with --transcript", q.Agent, q.Run)
		} else if err != nil {
			return t, err
		}
	}
	switch t, err = transcripts.Read(q.Transcript, q.Run); {
	case err != nil:
		return t, err
	case t.Run == "":
		return t, fmt.Errorf("%s names no run: is it a transcript of %s's?", q.Transcript, q.Agent)
	case q.Run != "" && t.Run != q.Run:
		return t, fmt.Errorf("%s is the transcript of the run %s, not of %s", q.Transcript, t.Run, q.Run)
	}
	return t, nil
}

// A decision is what a tally needs of its record.
type decision struct {
	Call   string      `json:"call"`
	Parent string      `json:"parent"`
	Tool   string      `json:"tool"`
	Route  guard.Route `json:"route"`
}

func decisionsOf(db *ledger.Reader, run string) (decisions []decision, err error) {
	if db == nil {
		return nil, nil
	}
	for record, err := range db.Records(ledger.Filter{Run: run, WholeRun: true, Types: []string{"decision"}}) {
		var d decision
		if err == nil {
			err = json.Unmarshal(record.Body, &d)
		}
		if err != nil {
			return nil, err
		}
		decisions = append(decisions, d)
	}
	return decisions, nil
}

// compare matches a call by its id. Calls that have none share out the other decisions on their tool.
func compare(calls []agent.Recalled, decisions []decision, gaps []agent.Gap) Tally {
	t := Tally{Calls: len(calls)}
	named, decided, spare := map[string]bool{}, map[string]bool{}, map[string]int{}
	for _, call := range calls {
		named[call.ID] = call.ID != ""
	}
	for _, d := range decisions {
		decided[d.Call] = true
		// A call that waits, or is announced twice, has two records.
		if d.Route != guard.Waiting && d.Parent == "" {
			if t.Decisions++; !named[d.Call] {
				spare[d.Tool]++
			}
		}
	}
	missing := map[string]*Missing{}
	for _, call := range calls {
		switch {
		case call.ID != "" && decided[call.ID]:
			t.Recorded++
		case call.ID == "" && spare[call.Tool] > 0:
			spare[call.Tool]--
			t.Recorded++
		default:
			m := cmp.Or(missing[call.Tool], &Missing{Tool: call.Tool})
			if m.Count++; call.ID != "" {
				m.IDs = append(m.IDs, call.ID)
			}
			missing[call.Tool] = m
		}
	}
	for _, m := range missing {
		if i := slices.IndexFunc(gaps, func(g agent.Gap) bool { return g.Tool != "" && g.Tool == m.Tool }); i >= 0 {
			m.Gap = gaps[i].Path
			t.KnownGaps += m.Count
		} else {
			t.Unexplained += m.Count
		}
		t.Missing = append(t.Missing, *m)
	}
	slices.SortFunc(t.Missing, func(a, b Missing) int { return cmp.Or(cmp.Compare(a.Gap, b.Gap), cmp.Compare(a.Tool, b.Tool)) })
	return t
}
