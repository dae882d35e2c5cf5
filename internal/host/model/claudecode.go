package model

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/writ/writ/internal/host/environ"
)

// Without a system prompt of ours, a program would use its own, which is written for an agent with tools.
const plainSystem = "Answer the user's question."

var claudeFlags = []string{
	"--print", "--output-format=json", "--no-session-persistence",
	"--tools=", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode=dontAsk",
	"--safe-mode", // no hooks, plugins or CLAUDE.md; unlike --bare, it keeps the user's sign-in
	"--setting-sources=user",
}

var claudeSwitches = []string{
	"CLAUDE_CODE_DISABLE_ATTACHMENTS=1", // or an @path in the prompt would send that file, even with no tools
	"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	"CLAUDE_CODE_MAX_RETRIES=2",
}

// claudeVariables are those that say where Claude Code sends a prompt, and as whom.
func claudeVariables(env []string) []string {
	names := []string{
		"CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_*", "CLAUDE_CODE_SKIP_*", "CLAUDE_CODE_CLIENT_*", "CLAUDE_CODE_GIT_BASH_PATH",
		"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_MODEL", "ANTHROPIC_DEFAULT_*",
	}
	for cloud, its := range map[string][]string{
		"BEDROCK": {"ANTHROPIC_BEDROCK_*", "AWS_*"},
		"VERTEX":  {"ANTHROPIC_VERTEX_*", "VERTEX_REGION_*", "CLOUD_ML_REGION", "GOOGLE_CLOUD_PROJECT", "GOOGLE_APPLICATION_CREDENTIALS"},
		"FOUNDRY": {"ANTHROPIC_FOUNDRY_*", "AZURE_*"},
	} {
		if environ.Get(env, "CLAUDE_CODE_USE_"+cloud) != "" {
			names = append(names, its...)
		}
	}
	return names
}

type claudeResult struct {
	Type, Result string
	Errors       []string
	IsError      bool   `json:"is_error"`
	StopReason   string `json:"stop_reason"`
	Turns        int    `json:"num_turns"`
	Usage        struct {
		Input   int `json:"input_tokens"`
		Written int `json:"cache_creation_input_tokens"`
		Read    int `json:"cache_read_input_tokens"`
		Output  int `json:"output_tokens"`
	}
}

// driveClaude puts the schema in words, because Claude Code's own structured output is a tool.
func driveClaude(ctx context.Context, p *program, s Seat, prompt Prompt) (Reply, error) {
	if err := p.write("system.txt", []byte(cmp.Or(prompt.systemWithSchema(), plainSystem))); err != nil {
		return Reply{}, err
	}
	args := append(slices.Clone(claudeFlags), "--system-prompt-file="+p.file("system.txt"))
	if s.Model != "" {
		args = append(args, "--model="+s.Model)
	}
	p.env = append(p.env, claudeSwitches...)
	// After a line break, a leading slash is not a command.
	output, err := p.run(ctx, "\n"+prompt.User, args...)
	result := readClaudeResult(output)
	if result.Type != "result" {
		return Reply{}, cmp.Or(err, p.failure("it printed no result"))
	}
	usage := result.Usage
	reply := Reply{Text: result.Result, InputTokens: usage.Input + usage.Written + usage.Read, OutputTokens: usage.Output}
	switch {
	case result.StopReason == "refusal":
		return reply, refused(cmp.Or(result.Result, "no reason given"))
	case result.IsError:
		return reply, p.failure(cmp.Or(result.Result, strings.Join(result.Errors, "; ")))
	case err != nil:
		return reply, err
	case result.Turns > 1:
		// It goes on by itself after a cut-off, and then reports the last piece as a success.
		return reply, cutOff("it came in several turns")
	}
	return reply, anthropicStop(result.StopReason, "")
}

// readClaudeResult also reads the list of all messages, which a user's "verbose" setting prints instead.
func readClaudeResult(output []byte) (result claudeResult) {
	var messages []json.RawMessage
	if json.Unmarshal(output, &messages) == nil && len(messages) > 0 {
		output = messages[len(messages)-1]
	}
	if json.Unmarshal(output, &result) != nil {
		return claudeResult{}
	}
	return result
}
