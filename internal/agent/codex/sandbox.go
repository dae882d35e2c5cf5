package codex

import (
	"bytes"
	"sync"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/protocol"
)

const (
	// A turn's context is written as the turn begins, so it is sought from the end.
	firstLook = 256 << 10
	lastLook  = 64 << 20
	// maxTurns bounds how many turns are remembered.
	maxTurns = 1024
)

type turnKey struct{ transcript, id string }

var turns = struct {
	sync.Mutex
	mayWrite map[turnKey]bool
}{mayWrite: map[turnKey]bool{}}

// turnMayWrite reports whether a turn has a sandbox that lets
// commands write, and not to be planning. Only the transcript says.
func turnMayWrite(transcript, id string) (mayWrite, known bool) {
	turn := turnKey{transcript, id}
	turns.Lock()
	mayWrite, known = turns.mayWrite[turn]
	turns.Unlock()
	if known {
		return mayWrite, true
	}
	context, found := turn.context()
	if !found {
		return false, false
	}
	turns.Lock()
	defer turns.Unlock()
	if len(turns.mayWrite) == maxTurns {
		clear(turns.mayWrite)
	}
	turns.mayWrite[turn] = context.mayWrite()
	return context.mayWrite(), true
}

type turnContext struct {
	ID      string `json:"turn_id"`
	Sandbox struct {
		Type string `json:"type"`
	} `json:"sandbox_policy"`
	Collaboration struct {
		Mode string `json:"mode"`
	} `json:"collaboration_mode"`
}

func (c turnContext) mayWrite() bool {
	switch c.Sandbox.Type {
	case "workspace-write", "danger-full-access", "external-sandbox":
		return c.Collaboration.Mode != "plan"
	}
	return false
}

func (t turnKey) context() (turnContext, bool) {
	file, size, err := files.Open(t.transcript)
	if err != nil {
		return turnContext{}, false
	}
	defer file.Close()
	for look := int64(firstLook); look <= lastLook; look *= 4 {
		end := make([]byte, min(look, size))
		if _, err := file.ReadAt(end, size-int64(len(end))); err != nil {
			break
		}
		if look < size {
			_, end, _ = bytes.Cut(end, []byte("\n")) // a part of a line could be made to say anything
		}
		if context, found := lastContext(end, t.id); found || look >= size {
			return context, found
		}
	}
	return turnContext{}, false
}

func lastContext(lines []byte, turn string) (context turnContext, found bool) {
	for line := range bytes.Lines(lines) {
		var entry struct {
			Type    string      `json:"type"`
			Payload turnContext `json:"payload"`
		}
		if bytes.Contains(line, []byte(`"turn_context"`)) && json.Unmarshal(line, &entry, protocol.LenientText) == nil &&
			entry.Type == "turn_context" && entry.Payload.ID == turn {
			context, found = entry.Payload, true
		}
	}
	return context, found
}
