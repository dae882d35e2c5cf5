package setup

import (
	"bytes"
	"context"
	"os"
)

// An Obstacle is a reason why an agent may not call a hook that is installed,
// with what the user can do about it.
type Obstacle struct {
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
	Unsure  bool   `json:"unsure,omitzero"` // the hook may well be called all the same
}

// Obstacles lists what stands between the installed hook and the agent calling
// it. They are all the user's own choices, so Writ changes none of them.
func (t Target) Obstacles(ctx context.Context, hook Hook) []Obstacle {
	obstacles := t.dialect.obstacles(ctx, t.inForce(hook), hook)
	if t.Superseded(hook) && t.has(readOrNothing(t.File), hook) {
		obstacles = append(obstacles, Obstacle{
			Problem: t.File + " has Writ's hooks as well as the managed settings, so a call may be decided twice.",
			Fix:     "Run writ init, which takes them out.",
			Unsure:  true,
		})
	}
	return obstacles
}

func switchedOff(file, setting string) Obstacle {
	return Obstacle{
		Problem: file + " has " + setting + ", which switches Writ's hooks off.",
		Fix:     "Remove that setting.",
	}
}

// readOrNothing takes a file that cannot be read for one that says nothing, as the agents do.
func readOrNothing(path string) []byte {
	data, _ := os.ReadFile(path)
	return bytes.TrimPrefix(data, byteOrderMark)
}

// says reports whether a JSON file, which may have comments, has a setting.
func says(file string, s setting) bool {
	doc, err := Target{File: file}.parse(readOrNothing(file), anyGrammar, &receipt{})
	return err == nil && s.isAt(doc.find(s.path...))
}
