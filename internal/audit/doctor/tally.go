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
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/host/environ"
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

// A Query says which run to tally. One that is not in the ledger needs its agent, and its whole id or its transcript.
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
		switch run, err := findRun(db, q.Run); {
		case err != nil:
			return Tally{}, err
		case run.Run == "" && q.Agent == "":
			return Tally{}, fmt.Errorf("the ledger has no run %q: `writ log --type run` lists them, and one that Writ never saw needs --agent and its whole id", q.Run)
		case run.Run == "": // its transcript may still be found
		case q.Agent != "" && q.Agent != run.Agent:
			return Tally{}, fmt.Errorf("the run %s is %s's, not %s's", run.Run, run.Agent, q.Agent)
		default:
			q.Run, q.Agent = run.Run, run.Agent
		}
	}
	client, known := adapters.Named(q.Agent)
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
	tally := compare(transcript.Calls, decisions, client.About())
	tally.Agent, tally.Run, tally.Transcript = q.Agent, transcript.Run, q.Transcript
	return tally, nil
}

// findRun returns no record if the ledger has no run whose id starts so.
func findRun(db *ledger.Reader, start string) (run guard.RunRecord, err error) {
	if db == nil {
		return run, nil
	}
	ids, err := ledger.RunsNamed(db, start, 5)
	switch {
	case err != nil || len(ids) == 0:
		return run, err
	case len(ids) > 1:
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
		if q.Transcript, err = transcripts.Find(q.Run, m.Home, environ.Map(m.Env)); errors.Is(err, fs.ErrNotExist) {
			return t, fmt.Errorf("%s has no transcript of the run %s here: name the file with --transcript", q.Agent, q.Run)
		} else if err != nil {
			return t, err
		}
	}
	switch t, err = transcripts.Read(q.Transcript, q.Run); {
	case t.Run == "" && (err == nil || errors.Is(err, fs.ErrNotExist) && !absent(q.Transcript)):
		return t, fmt.Errorf("%s names no run: if it is a transcript of %s's that holds several, add --run", q.Transcript, q.Agent)
	case err != nil:
		return t, err
	case q.Run != "" && t.Run != q.Run:
		return t, fmt.Errorf("%s is the transcript of the run %s, not of %s", q.Transcript, t.Run, q.Run)
	}
	return t, nil
}

// A decision is what a tally needs of its record.
type decision struct {
	Type   string      `json:"type"`
	Call   string      `json:"call"`
	Parent string      `json:"parent"`
	Tool   string      `json:"tool"`
	Route  guard.Route `json:"route"`
}

func decisionsOf(db *ledger.Reader, run string) (decisions []decision, err error) {
	if db == nil {
		return nil, nil
	}
	for record, err := range db.Records(ledger.Filter{Run: run, WholeRun: true, Archived: true}) {
		var d decision
		if err == nil {
			err = json.Unmarshal(record.Body, &d)
		}
		if err != nil {
			return nil, err
		} else if d.Type == "decision" { // only its text gives an archived record's type
			decisions = append(decisions, d)
		}
	}
	return decisions, nil
}

// compare matches a call by its id. Calls that have none share out the other decisions on their tool.
func compare(calls []agent.Recalled, decisions []decision, about *agent.About) Tally {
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
		if m.Gap = gapOf(m.Tool, about); m.Gap != "" {
			t.KnownGaps += m.Count
		} else {
			t.Unexplained += m.Count
		}
		t.Missing = append(t.Missing, *m)
	}
	slices.SortFunc(t.Missing, func(a, b Missing) int { return cmp.Or(cmp.Compare(a.Gap, b.Gap), cmp.Compare(a.Tool, b.Tool)) })
	return t
}

// gapOf returns the gap that keeps a tool from the hook, or "". None excuses a tool that Writ governs.
func gapOf(tool string, about *agent.About) string {
	i := slices.IndexFunc(about.Gaps, func(gap agent.Gap) bool { return gap.Tool == tool })
	if i < 0 || tool == "" || slices.Contains(about.Tools, tool) {
		return ""
	}
	return about.Gaps[i].Path
}
