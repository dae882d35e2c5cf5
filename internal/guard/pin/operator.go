package pin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
)

// ErrStale is the error for agreeing to something other than what was shown.
var ErrStale = errors.New("the server has changed since it was shown: look at it again")

// A Summary is all that Writ keeps under a server's name.
type Summary struct {
	Name     string   `json:"server"`
	Origins  []Server `json:"origins"`
	Tools    []string `json:"tools"`     // pinned
	ReadOnly []string `json:"read_only"` // those of them that the server calls so
	Changes  []Change `json:"changes"`
	// Digest stands for all of this. An operator's answer names it.
	Digest string `json:"digest"`
}

// A Change is a definition that is held.
type Change struct {
	Tool string `json:"tool"`
	New  bool   `json:"new"`
	Diff string `json:"diff"`

	offered string
}

// All returns the summary of every server.
func All(db ledger.State) (all []Summary, err error) {
	names, err := ledger.Column[string](db, "SELECT DISTINCT name FROM servers ORDER BY name")
	for _, name := range names {
		s, err := Find(db, name)
		if err != nil {
			return nil, err
		}
		all = append(all, s)
	}
	return all, err
}

// Find returns one server's summary.
func Find(db ledger.State, name string) (s Summary, err error) {
	s.Name = name
	if err := errors.Join(s.readOrigins(db), s.readPins(db)); err != nil {
		return s, err
	} else if len(s.Origins) == 0 {
		return s, fmt.Errorf("no server called %q has listed its tools: `writ mcp list` shows those that have", name)
	}
	shown, err := canon.Marshal(s)
	s.Digest = canon.Digest("writ/mcp-server", shown)
	return s, err
}

func (s *Summary) readOrigins(db ledger.State) (err error) {
	s.Origins, err = ledger.Collect(db, func(row ledger.Row, origin *Server) error {
		origin.Name = s.Name
		return row.Scan(&origin.Origin, &origin.Source, &origin.Trusted)
	}, "SELECT origin, source, trusted FROM servers WHERE name = ? ORDER BY rowid", s.Name)
	return err
}

func (s *Summary) readPins(db ledger.State) error {
	return ledger.Each(db, func(row ledger.Row) error {
		var name, pinned, offered string
		if err := row.Scan(&name, &pinned, &offered); err != nil {
			return err
		}
		if tool, err := Read(jsontext.Value(pinned)); err == nil {
			if s.Tools = append(s.Tools, name); tool.ReadOnly {
				s.ReadOnly = append(s.ReadOnly, name)
			}
		}
		if offered != "" {
			s.Changes = append(s.Changes, Change{name, pinned == "", udiff.Unified("pinned", "offered", spread(pinned), spread(offered)), offered})
		}
		return nil
	}, "SELECT tool, pinned, offered FROM pins WHERE server = ? ORDER BY tool", s.Name)
}

func spread(definition string) string {
	value := jsontext.Value(definition)
	_ = value.Indent(jsontext.WithIndent("  ")) // it fails only for no definition
	return strings.TrimPrefix(string(value)+"\n", "\n")
}

// A Choice is what an operator does about a server.
type Choice string

// The choices.
const (
	Accept   Choice = "accept" // pin what is held
	Trust    Choice = "trust"  // believe its read-only hints, at each origin so far
	Distrust Choice = "distrust"
	Forget   Choice = "forget" // its next run is a first use
)

// An Answer is a choice about a server as it was shown.
type Answer struct {
	Server string `json:"server"`
	Digest string `json:"digest"`
	Choice Choice `json:"choice"`
}

// Apply carries out an operator's answer.
func Apply(tx *ledger.Tx, answer Answer) error {
	s, err := Find(tx, answer.Server)
	if err != nil {
		return err
	} else if s.Digest != answer.Digest {
		return ErrStale
	}
	record := Record{Server: s.Name, By: ByOperator}
	switch answer.Choice {
	case Accept:
		for _, change := range s.Changes {
			record.Pinned = append(record.Pinned, entryOf(Tool{Name: change.Tool, Definition: change.offered}))
			err = errors.Join(err, set(tx, s.Name, change.Tool, change.offered, ""))
		}
	case Forget:
		record.Forgotten = true
		err = errors.Join(tx.Exec("DELETE FROM pins WHERE server = ?", s.Name), tx.Exec("DELETE FROM servers WHERE name = ?", s.Name))
	case Trust, Distrust:
		return s.trust(tx, answer.Choice == Trust)
	default:
		return fmt.Errorf("there is no choice %q", answer.Choice)
	}
	_, appendErr := tx.Append(record)
	return errors.Join(err, appendErr)
}

func (s *Summary) trust(tx *ledger.Tx, trusted bool) error {
	for _, origin := range slices.DeleteFunc(s.Origins, func(o Server) bool { return o.Trusted == trusted }) {
		origin.Trusted = trusted
		_, err := tx.Append(ServerRecord{origin, ByOperator})
		if err := errors.Join(err, tx.Exec("UPDATE servers SET trusted = ? WHERE name = ? AND origin = ?", trusted, s.Name, origin.Origin)); err != nil {
			return err
		}
	}
	return nil
}
