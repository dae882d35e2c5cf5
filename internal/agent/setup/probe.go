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
	"github.com/go-json-experiment/json/jsontext"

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
	argv, err := t.inForce(hook).installedCall(hook)
	if err != nil {
		return err
	}
	payload, err := json.Marshal(t.client.About().Propose(ProbeRun, t.machine.Dir, probeVerb+" "+quote(filepath.ToSlash(t.File))))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	shell := exec.CommandContext(ctx, argv[0], argv[1:]...)
	shell.Dir, shell.Env, shell.WaitDelay = t.machine.Dir, t.machine.Env, time.Second
	shell.Stdin, shell.Stdout, shell.Stderr = bytes.NewReader(payload), &stdout, &stderr
	if err := shell.Run(); ctx.Err() != nil || shell.ProcessState == nil {
		return fmt.Errorf("the hook gave no answer: %w", cmp.Or(ctx.Err(), err))
	}

	// A fault or a broken policy is refused too. Only a rule's denial quotes the command.
	said := append(stringsIn(stdout.Bytes()), strings.TrimSpace(stderr.String()))
	for _, reason := range said {
		refusal := t.client.Reply(agent.Message{Event: agent.Pre}, agent.Answer{Decision: agent.Refuse, Text: reason})
		switch {
		case shell.ProcessState.ExitCode() != refusal.Exit && refusal.Exit != 0:
			return errors.New("the hook let through a call that the policy must deny")
		case strings.Contains(reason, "denied") && strings.Contains(reason, probeVerb) && bytes.Equal(stdout.Bytes(), refusal.Stdout):
			return nil
		}
	}
	return fmt.Errorf("the hook did not answer with the policy's denial: %s", cmp.Or(said[len(said)-1], strings.TrimSpace(stdout.String())))
}

// stringsIn returns the strings in a JSON text, as far as it can be read.
func stringsIn(data []byte) (all []string) {
	for decoder := jsontext.NewDecoder(bytes.NewReader(data)); ; {
		token, err := decoder.ReadToken()
		if err != nil {
			return all
		}
		if token.Kind() == '"' {
			all = append(all, token.String())
		}
	}
}

// installedCall returns the program that the agent starts before a tool call, with its arguments.
func (t Target) installedCall(hook Hook) ([]string, error) {
	content, err := readIfExists(t.File)
	if err != nil {
		return nil, err
	}
	if table, ok := t.dialect.format.(hookTable); ok {
		if command, err := table.command(t, content, hook); err != nil || command != "" {
			return []string{"sh", "-c", command}, err
		}
	} else if call := pluginCall(content); call != nil {
		return append(call, t.Agent, string(agent.Pre)), nil
	}
	return nil, fmt.Errorf("%s does not have Writ's hook", t.File)
}
