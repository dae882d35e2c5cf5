//go:build unix

package codex

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/agenttest"
)

func TestCodexIsReadOnlyUnlessItsTurnSaysOtherwise(t *testing.T) {
	context := func(turn, sandbox, mode string) string {
		const form = `{"type":"turn_context","payload":{"turn_id":%q,"sandbox_policy":{"type":%q},"collaboration_mode":{"mode":%q}}}` + "\n"
		return fmt.Sprintf(form, turn, sandbox, mode)
	}
	writable, readOnly := context("now", "workspace-write", "default"), context("now", "read-only", "")
	for name, test := range map[string]struct {
		transcript string
		want       bool
	}{
		"workspace":       {writable, false},
		"no sandbox":      {context("now", "danger-full-access", ""), false},
		"a long turn":     {writable + strings.Repeat(`{"type":"event_msg"}`+"\n", 100_000), false},
		"read-only":       {readOnly, true},
		"planning":        {context("now", "workspace-write", "plan"), true},
		"a new kind":      {context("now", "novel", ""), true},
		"tightened":       {writable + readOnly, true},
		"an earlier turn": {context("before", "workspace-write", ""), true},
		"quoted":          {readOnly + `{"type":"response_item","payload":` + strings.TrimSpace(writable) + "}\n", true},
		"empty":           {"", true},
	} {
		path := filepath.Join(agenttest.WithFiles(t, map[string]string{"rollout.jsonl": test.transcript}), "rollout.jsonl")
		for range 2 {
			if got := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{"turn_id": "now", "transcript_path": path}, agenttest.InProject).ReadOnly; got != test.want {
				t.Errorf("%s: got %v", name, got)
			}
		}
	}
	for _, path := range []any{nil, "/no/such/file", "/dev/zero"} {
		if !agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{"turn_id": "now", "transcript_path": path}, agenttest.InProject).ReadOnly {
			t.Errorf("a transcript at %v let the command write", path)
		}
	}
}

func TestRemoteCallIsUnknown(t *testing.T) {
	if op := agenttest.MustParse(t, Client{}, agent.Pre, agenttest.Fields{"tool_target_is_remote": true}, agenttest.InProject).Action.Op; op != nil {
		t.Errorf("got %#v", op)
	}
}
