//go:build unix

package clients

import (
	"fmt"

	"github.com/writ/writ/test/clients/mockmodel"
)

// A realAgent says how to run one of the pinned clients offline. Each is set to
// approve everything, so that only Writ can stop a call.
type realAgent struct {
	name     string
	program  string // a pattern under node_modules; the launchers need install scripts or Node
	headless []string
	shell    func(command string) mockmodel.Step

	// prepare writes the agent's settings and returns its variables.
	prepare func(r *rig) []string
}

var claude = realAgent{
	name:     "claude",
	program:  "@anthropic-ai/claude-code-*/claude",
	headless: []string{"--permission-mode", "default", "--allowedTools", "Bash,Write,Edit", "-p", "go"},
	shell: func(command string) mockmodel.Step {
		return mockmodel.Step{Tool: "Bash", Args: map[string]any{"command": command}}
	},
	prepare: func(r *rig) []string {
		r.writeHome(".claude.json", fmt.Sprintf(
			`{"hasCompletedOnboarding":true,"theme":"dark","projects":{%q:{"hasTrustDialogAccepted":true}}}`, r.Project))
		return []string{
			"ANTHROPIC_BASE_URL=" + r.model.URL, "ANTHROPIC_AUTH_TOKEN=made-up", "CLAUDE_CODE_TMPDIR=" + r.temp,
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1", "DISABLE_AUTOUPDATER=1",
		}
	},
}

var codex = realAgent{
	name:     "codex",
	program:  "@openai/codex-*/vendor/*/bin/codex",
	headless: []string{"exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust", "go"},
	shell: func(command string) mockmodel.Step {
		return mockmodel.Step{Tool: "exec_command", Args: map[string]any{"cmd": command}}
	},
	prepare: func(r *rig) []string {
		r.writeHome(".codex/config.toml", fmt.Sprintf(codexConfig, r.model.URL))
		return []string{"MOCK_KEY=made-up"}
	},
}

const codexConfig = `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false

[model_providers.mock]
name = "mock"
base_url = "%s/v1"
env_key = "MOCK_KEY"
wire_api = "responses"
`
