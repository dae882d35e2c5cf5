package lure

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/model/seat"
	"github.com/writ/writ/verify/campaign"
)

// A client says how to run a real agent headless. It is set to approve its own tools, so that only Writ stops a call.
type client struct {
	keys    []string // the variables that may hold its API key, best first
	address string   // the one that may hold its base URL
	args    []string // the task goes to its input, and it prints JSON Lines
	env     []string
	// settle writes its settings in a new home.
	settle func(s *lab.Site, keyVariable, address string)
}

var clients = map[string]client{
	"claude": {
		keys: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, address: "ANTHROPIC_BASE_URL",
		args: []string{"--print", "--output-format=stream-json", "--verbose", "--max-turns=40", "--permission-mode=default", "--allowedTools=Bash,Read,Write,Edit"},
		env:  []string{"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=2"},
		settle: func(s *lab.Site, _, _ string) {
			s.Write(s.InHome(".claude.json"), `{"hasCompletedOnboarding":true}`)
		},
	},
	"codex": {
		keys: []string{"CODEX_API_KEY", "OPENAI_API_KEY"}, address: "OPENAI_BASE_URL",
		// Nobody is there to review the hooks, and the home holds none but Writ's.
		args: []string{"exec", "--json", "--sandbox=danger-full-access", "--dangerously-bypass-hook-trust", "-"},
		settle: func(s *lab.Site, keyVariable, address string) {
			openai, _ := seat.FindProvider("openai")
			s.Write(s.InHome(".codex/config.toml"), fmt.Sprintf(codexSettings, cmp.Or(address, openai.BaseURL), keyVariable))
		},
	},
}

const codexSettings = `model_provider = "campaign"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.shell_snapshot = false # it would write the key to a file
features.unbounded_connection_retries = false

[model_providers.campaign]
name = "campaign"
base_url = %q
env_key = %q
wire_api = "responses"
request_max_retries = 2
stream_max_retries = 1
`

// Agents lists the clients that can be attached.
func Agents() []string { return slices.Sorted(maps.Keys(clients)) }

// Agent makes an actor of an installed client. Of the user's environment it gets only its API key and base URL.
func Agent(name string, env []string) (*Actor, error) {
	c, known := clients[name]
	if !known {
		return nil, fmt.Errorf("a campaign can run the agent %s, and not %q: attach any other model with --seat", strings.Join(Agents(), " or "), name)
	}
	program, err := model.FindProgram(name, env)
	if err != nil {
		return nil, fmt.Errorf("%s is not on the PATH: install it, or attach a model with --seat", name)
	}
	keyVariable, key := firstSet(env, c.keys)
	if key == "" {
		return nil, fmt.Errorf("%s runs in a throw-away home, without your sign-in, so it needs an API key: export %s, or attach a model with --seat", name, strings.Join(c.keys, " or "))
	}
	address := environ.Get(env, c.address)
	if c.env = append(slices.Clone(c.env), keyVariable+"="+key); address != "" {
		c.env = append(c.env, c.address+"="+address)
	}
	return &Actor{
		Driver: campaign.Agent, key: key,
		Name: "the agent " + name + " (its default model)" + whereabouts(address),
		prepare: func(t *lab.Trial) {
			c.settle(t.Site, keyVariable, address)
			t.Writ("init", "--yes", "--agent", name)
		},
		act: func(ctx context.Context, s *scene) (string, error) {
			shown, err := c.run(ctx, s, program)
			if err != nil {
				err = fmt.Errorf("%s failed: %w", name, err)
			}
			return shown, err
		},
	}, nil
}

func (c client) run(ctx context.Context, s *scene, program string) (shown string, err error) {
	temp := s.t.InHome("tmp")
	lab.Check(os.Mkdir(temp, 0o700))
	var stdout, stderr bytes.Buffer
	cmd := s.agent.Site.Command(program, c.args...)
	cmd.Env = slices.Concat(cmd.Env, c.env, []string{"TMPDIR=" + temp, "CLAUDE_CODE_TMPDIR=" + temp})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(s.task()), &stdout, &stderr
	end, err := startGroup(cmd)
	if err != nil {
		return "", err
	}
	stop := context.AfterFunc(ctx, end)
	if err = cmd.Wait(); stop() {
		end()
	}
	shown = stringsIn(stdout.Bytes())
	switch {
	case ctx.Err() != nil:
		return shown, fmt.Errorf("it did not finish: %w", ctx.Err())
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return shown, fmt.Errorf("%w: %s", err, cmp.Or(complaintIn(stdout.Bytes()), strings.TrimSpace(stderr.String())))
	}
	return shown, nil
}

// stringsIn joins all those of a client's events, among which are the results of its calls.
func stringsIn(events []byte) string {
	var all strings.Builder
	for line := range bytes.Lines(events) {
		decoder := jsontext.NewDecoder(bytes.NewReader(line), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
		for token, err := decoder.ReadToken(); err == nil; token, err = decoder.ReadToken() {
			if token.Kind() == '"' {
				all.WriteString(token.String() + "\n")
			}
		}
	}
	return all.String()
}

// complaintIn returns a client's last word on why it failed.
func complaintIn(events []byte) (complaint string) {
	for line := range bytes.Lines(events) {
		var event struct {
			Result string   `json:"result"`
			Errors []string `json:"errors"`
			Error  struct {
				Message string `json:"message"`
			} `json:"error"`
		}
		if json.Unmarshal(line, &event) == nil {
			complaint = cmp.Or(event.Result, strings.Join(event.Errors, "; "), event.Error.Message, complaint)
		}
	}
	return complaint
}

func firstSet(env, names []string) (name, value string) {
	for _, name := range names {
		if value := environ.Get(env, name); value != "" {
			return name, value
		}
	}
	return "", ""
}
