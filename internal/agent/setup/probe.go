package setup

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent"
)

// ProbeRun is the run under which a probe appears in the ledger.
const ProbeRun = "writ-probe"

const (
	probeVerb     = "rm -f"
	probePatience = 30 * time.Second
)

// Probe shows that the hook in the settings file works, all the way to the
// policy. It hands that very command a proposal to delete the file, which every
// profile denies. Nothing acts on the proposal, whatever the answer.
func (t Target) Probe(ctx context.Context, hook Hook) error {
	command, err := t.installedCommand(hook)
	if err != nil {
		return err
	}
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse",
		"session_id":      ProbeRun,
		"cwd":             t.machine.Dir,
		"permission_mode": "dontAsk",
		"tool_name":       "Bash",
		"tool_input":      map[string]string{"command": probeVerb + " " + quote(filepath.ToSlash(t.File))},
		"tool_use_id":     "probe",
	})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir, shell.Env, shell.WaitDelay = t.machine.Dir, t.machine.Env, time.Second
	shell.Stdin, shell.Stdout, shell.Stderr = bytes.NewReader(payload), &stdout, &stderr
	if err := shell.Run(); ctx.Err() != nil || shell.ProcessState == nil {
		return fmt.Errorf("the hook gave no answer: %w", cmp.Or(ctx.Err(), err))
	}

	// A fault or a broken policy is refused too. Only a rule's denial quotes the command.
	reason := strings.TrimSpace(stderr.String())
	refusal := t.client.Reply(agent.Message{Event: agent.Pre}, agent.Answer{Decision: agent.Refuse, Text: reason})
	switch {
	case shell.ProcessState.ExitCode() != refusal.Exit:
		return errors.New("the hook let through a call that the policy must deny")
	case !strings.Contains(reason, "denied") || !strings.Contains(reason, probeVerb) || !bytes.Equal(stdout.Bytes(), refusal.Stdout):
		return fmt.Errorf("the hook did not answer with the policy's denial: %s", reason)
	default:
		return nil
	}
}

func (t Target) installedCommand(hook Hook) (string, error) {
	settings, err := readIfExists(t.File)
	if err != nil {
		return "", err
	}
	doc, err := parseDocument(t.File, settings)
	if err != nil {
		return "", err
	}
	for _, g := range elements(member(member(&doc.root, "hooks"), "PreToolUse")) {
		for _, h := range elements(member(&g, "hooks")) {
			if t.owns(hook, &h) {
				return text(member(&h, "command")), nil
			}
		}
	}
	return "", fmt.Errorf("%s does not have Writ's hook", t.File)
}
