// Package pin holds MCP servers to the tools that they first offered.
//
// A tool's description is a prompt, so a changed one must reach neither the model
// nor a call until an operator has seen the difference.
package pin

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"regexp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/ledger"
)

// Limits on what one server can make Writ keep.
const (
	maxTools      = 2000
	maxDefinition = 256 << 10
)

var serverName = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,63}$`)

// CheckName refuses what cannot be a server's name in a rule or on a command line.
func CheckName(name string) error {
	if !serverName.MatchString(name) {
		return fmt.Errorf("%.80q cannot name a server: use up to 64 letters, digits, dots, dashes and underscores", name)
	}
	return nil
}

// A Server is one way of reaching a named server. Pins go by the name, so that they
// outlast an upgrade. Trust goes by the origin too, so that no other server can borrow it.
type Server struct {
	Name    string `json:"server"`
	Origin  string `json:"origin"`
	Source  string `json:"source"`
	Trusted bool   `json:"trusted"`
}

// A Tool is a definition in canonical JSON.
type Tool struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
	ReadOnly   bool   `json:"read_only"` // by its server's own hint
}

// Read takes a tool from a server's list.
func Read(definition jsontext.Value) (Tool, error) {
	var t struct {
		Name        string `json:"name"`
		Annotations struct {
			ReadOnly jsontext.Value `json:"readOnlyHint"`
		} `json:"annotations"`
	}
	canonical, err := canon.Rewrite(definition.Clone())
	if err = errors.Join(err, json.Unmarshal(canonical, &t)); err != nil || t.Name == "" || len(t.Name) > 256 || len(canonical) > maxDefinition {
		return Tool{}, fmt.Errorf("a tool's definition is malformed, has no name or is over %d kB", maxDefinition>>10)
	}
	return Tool{t.Name, string(canonical), string(t.Annotations.ReadOnly) == "true"}, nil
}

// Digest stands for the definition.
func (t Tool) Digest() string { return canon.Digest("writ/mcp-tool", []byte(t.Definition)) }

// A Standing is what Writ makes of a tool as a server offers it.
type Standing struct {
	Held   bool   `json:"held,omitzero"`
	Pinned string `json:"pinned,omitempty"` // if it is held, the definition that holds; "" for a new tool
}

// Offer pins the tools that a server lists in its first run, and holds any that later differs or is new.
func Offer(tx *ledger.Tx, s Server, run string, tools []Tool) (standings []Standing, err error) {
	if err := introduce(tx, s); err != nil {
		return nil, err
	}
	var count int
	var settled bool
	if err := tx.Row("SELECT count(*), coalesce(max(run != ?), FALSE) FROM pins WHERE server = ?", run, s.Name).Scan(&count, &settled); err != nil {
		return nil, err
	}
	record := Record{Server: s.Name, By: ByFirstUse}
	for _, tool := range tools {
		if read, err := Read(jsontext.Value(tool.Definition)); err != nil || read != tool {
			return nil, cmp.Or(err, errors.New("a tool is not as its definition says"))
		}
		var pinned, offered string
		err := tx.Row("SELECT pinned, offered FROM pins WHERE server = ? AND tool = ?", s.Name, tool.Name).Scan(&pinned, &offered)
		isNew := errors.Is(err, sql.ErrNoRows)
		if isNew {
			if count++; count > maxTools {
				return nil, fmt.Errorf("%s has offered over %d tools: `writ mcp forget %[1]s` starts afresh", s.Name, maxTools)
			}
			err = tx.Exec("INSERT INTO pins VALUES (?, ?, ?, '', '')", s.Name, tool.Name, run)
		}
		switch {
		case err != nil:
		case isNew && !settled:
			pinned, err = tool.Definition, set(tx, s.Name, tool.Name, tool.Definition, "")
			record.Pinned = append(record.Pinned, entryOf(tool))
		case tool.Definition != pinned && tool.Definition != offered:
			err = set(tx, s.Name, tool.Name, pinned, tool.Definition)
			record.Held = append(record.Held, entryOf(tool))
		case tool.Definition == pinned && offered != "":
			err = set(tx, s.Name, tool.Name, pinned, "")
			record.Reverted = append(record.Reverted, entryOf(tool))
		}
		if err != nil {
			return nil, err
		}
		if standings = append(standings, Standing{}); tool.Definition != pinned {
			standings[len(standings)-1] = Standing{true, pinned}
		}
	}
	if record.Pinned != nil || record.Held != nil || record.Reverted != nil {
		_, err = tx.Append(record)
	}
	return standings, err
}

func set(tx *ledger.Tx, server, tool, pinned, offered string) error {
	return tx.Exec("UPDATE pins SET pinned = ?, offered = ? WHERE server = ? AND tool = ?", pinned, offered, server, tool)
}

func introduce(tx *ledger.Tx, s Server) error {
	var known bool
	if err := tx.Row("SELECT count(*) FROM servers WHERE name = ? AND origin = ?", s.Name, s.Origin).Scan(&known); err != nil || known {
		return err
	}
	_, err := tx.Append(ServerRecord{Server: Server{s.Name, s.Origin, s.Source, false}})
	return errors.Join(err, tx.Exec("INSERT INTO servers VALUES (?, ?, ?, FALSE)", s.Name, s.Origin, s.Source))
}

// Stands reports whether a tool is as it was pinned, and whether the operator trusts its server's hints.
func Stands(tx *ledger.Tx, s Server, tool Tool) (stands, trusted bool, err error) {
	pinned, pinErr := tx.Recall("SELECT pinned FROM pins WHERE server || '/' || tool = ?", s.Name+"/"+tool.Name)
	origin, err := tx.Recall("SELECT origin FROM servers WHERE trusted AND name || '/' || origin = ?", s.Name+"/"+s.Origin)
	return pinned != "" && pinned == tool.Definition, origin != "", errors.Join(pinErr, err)
}
