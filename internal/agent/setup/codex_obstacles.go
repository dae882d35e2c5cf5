package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	codexPatience = 15 * time.Second
	trustFix      = "Start codex, enter /hooks, and trust Writ's hooks. Until then Codex runs without Writ."
)

func codexObstacles(ctx context.Context, t Target, hook Hook) (obstacles []Obstacle) {
	files := slices.Compact([]string{filepath.Join(t.folder, "config.toml"), filepath.Join(t.machine.Dir, ".codex", "config.toml")})
	required := t.managedFiles("requirements.toml")
	bound := slices.ContainsFunc(required, func(file string) bool {
		_, hooks, _ := readRequirements(file, readOrNothing(file))
		return hooks == true
	})
	for _, file := range slices.Concat(files, t.managedFiles("config.toml"), required) {
		rest, hooks, _ := readRequirements(file, readOrNothing(file))
		if hooks == false && !bound {
			obstacles = append(obstacles, switchedOff(file, "features.hooks = false"))
		}
		if rest["allow_managed_hooks_only"] == true && !t.managed {
			obstacles = append(obstacles, switchedOff(file, "allow_managed_hooks_only = true"))
		}
	}
	if len(obstacles) > 0 {
		return obstacles // Codex would list no hook to ask about
	}
	return codexTrust(ctx, t, hook)
}

// A hookList is what Codex has loaded for one folder.
type hookList struct {
	Hooks    []listedHook `json:"hooks"`
	Warnings []string     `json:"warnings"`
}

type listedHook struct {
	Command string `json:"command"`
	Enabled bool   `json:"enabled"`
	Trust   string `json:"trustStatus"`
}

// codexTrust asks Codex whether it would run the hooks: it silently skips any
// that the user has not reviewed. That review is not Writ's to give.
func codexTrust(ctx context.Context, t Target, hook Hook) []Obstacle {
	list, err := listCodexHooks(ctx, t.machine)
	if err != nil && t.managed {
		return nil // managed hooks need no review
	} else if err != nil {
		return []Obstacle{{Problem: fmt.Sprintf("Could not ask Codex whether it trusts the hooks: %v.", err), Fix: trustFix, Unsure: true}}
	}
	own := slices.DeleteFunc(list.Hooks, func(h listedHook) bool { return !hook.owns(h.Command, t.Agent) })
	switch {
	case len(own) < len(t.dialect.events):
		return []Obstacle{{
			Problem: strings.TrimSpace("Codex does not load Writ's hooks. " + strings.Join(list.Warnings, "; ")),
			Fix:     "Correct " + t.File + " or update Codex, then run writ init again.",
		}}
	case slices.ContainsFunc(own, func(h listedHook) bool { return h.Trust != "trusted" && h.Trust != "managed" }):
		return []Obstacle{{Problem: "Codex does not trust the hooks yet.", Fix: trustFix}}
	case slices.ContainsFunc(own, func(h listedHook) bool { return !h.Enabled }):
		return []Obstacle{{Problem: "Writ's hooks are disabled in Codex.", Fix: "Start codex, enter /hooks, and enable them."}}
	default:
		return nil
	}
}

func listCodexHooks(ctx context.Context, m Machine) (hookList, error) {
	ctx, cancel := context.WithTimeout(ctx, codexPatience)
	defer cancel()
	server := exec.CommandContext(ctx, "codex", "app-server")
	server.Dir, server.Env, server.WaitDelay = m.Dir, m.Env, time.Second
	requests, inErr := server.StdinPipe()
	replies, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); errors.Is(err, exec.ErrNotFound) {
		return hookList{}, errors.New("codex is not on PATH")
	} else if err != nil {
		return hookList{}, err
	}
	defer server.Wait()    //nolint:errcheck // only its answer matters
	defer requests.Close() // which ends it
	// The program may be a launcher, whose child outlives it and holds the pipe.
	context.AfterFunc(ctx, func() { replies.Close() })

	rpc := rpcClient{requests: requests, replies: jsontext.NewDecoder(replies)}
	if err := rpc.call("initialize", map[string]any{"clientInfo": map[string]string{"name": "writ", "version": "1"}}, new(any)); err != nil {
		return hookList{}, err
	}
	var result struct {
		Data [1]hookList `json:"data"`
	}
	err := rpc.call("hooks/list", map[string]any{"cwds": []string{m.Dir}}, &result)
	return result.Data[0], err
}

// An rpcClient speaks JSON-RPC, one message a line.
type rpcClient struct {
	requests io.Writer
	replies  *jsontext.Decoder
	lastID   int
}

func (c *rpcClient) call(method string, params, result any) error {
	c.lastID++
	request := map[string]any{"id": c.lastID, "method": method, "params": params}
	if err := json.MarshalEncode(jsontext.NewEncoder(c.requests), request); err != nil {
		return fmt.Errorf("it did not take %s", method)
	}
	for {
		var reply struct {
			ID     int            `json:"id"`
			Result jsontext.Value `json:"result"`
		}
		switch err := json.UnmarshalDecode(c.replies, &reply); {
		case err != nil:
			return fmt.Errorf("it did not answer %s", method)
		case reply.ID != c.lastID: // a notification
		case reply.Result == nil:
			return fmt.Errorf("it refused %s", method)
		default:
			return json.Unmarshal(reply.Result, result)
		}
	}
}
