package gemini

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/pelletier/go-toml/v2"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/objection"
	"github.com/writ/writ/internal/agent/internal/protocol"
	"github.com/writ/writ/internal/agent/internal/tools"
)

// A engineRule is a rule of Gemini CLI's policy engine about shell commands. For
// each command the highest that fits decides.
type engineRule struct {
	priority int // a thousand for each tier, and then the rule's own
	decision agent.Decision
	why      string
	fits     func(command, call string) bool
}

const (
	extensionTier = 2000
	projectTier   = 3000
	userTier      = 4000
	adminTier     = 5000
)

// Objects implements [agent.Client].
func (Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	found := findRules(m.Origin, from.Env)
	slices.SortStableFunc(found.rules, func(a, b engineRule) int { return cmp.Compare(b.priority, a.priority) })
	var deciding map[int]bool
	decide := func(s *objection.Survey) {
		deciding = map[int]bool{}
		input := map[string]jsontext.Value{}
		_ = json.Unmarshal(m.Raw, &input, protocol.LenientText)
		for _, command := range s.Texts {
			input["command"], _ = json.Marshal(command, protocol.LenientText)
			call := callText(input)
			deciding[slices.IndexFunc(found.rules, func(r engineRule) bool { return r.fits(command, call) })] = true
		}
	}
	rules := found.faults
	for i, rule := range found.rules {
		if rule.decision != agent.Abstain {
			rules = append(rules, objection.Rule{Decision: rule.decision, Why: rule.why, Matches: func(s *objection.Survey) bool {
				if deciding == nil {
					decide(s)
				}
				return deciding[i]
			}})
		}
	}
	return objection.Strictest(rules, m, from, commands)
}

// callText words a call as the engine does for its patterns: sorted JSON, with a NUL at each end of an argument.
func callText(input map[string]jsontext.Value) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(input)) {
		value := input[name].Clone()
		_ = value.Canonicalize(protocol.LenientText)
		pairs = append(pairs, fmt.Sprintf("\x00%q:%s\x00", name, value))
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// A policyRule is one [[rule]] of a policy file.
type policyRule struct {
	ToolName, CommandPrefix   any // a string or a list
	CommandRegex, ArgsPattern string
	Decision, MCPName         string
	Priority                  int

	// The hook is told none of these.
	Modes       []string
	Subagent    string
	Interactive *bool
}

var (
	decisions = map[string]agent.Decision{"deny": agent.Refuse, "ask_user": agent.Ask, "allow": agent.Abstain}
	verbs     = map[agent.Decision]string{agent.Refuse: "denies this.", agent.Ask: "asks about this, and Gemini CLI cannot be made to ask about a command that Writ starts."}
)

func parsePolicy(data []byte, path string, tier int) (rules []engineRule, err error) {
	var policy struct{ Rule []policyRule }
	if err := toml.Unmarshal(data, &policy); err != nil {
		return nil, err
	}
	for i, rule := range policy.Rule {
		tools := oneOrMany(rule.ToolName)
		decision, known := decisions[rule.Decision]
		if !known || rule.MCPName != "" || len(tools) > 0 && !slices.ContainsFunc(tools, namesShell) {
			continue
		}
		fits, err := rule.matcher()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		conditional := len(rule.Modes) > 0 || rule.Subagent != "" || rule.Interactive != nil
		switch {
		case decision == agent.Abstain && (conditional || tier < userTier):
			continue // it may not be in force, so it lifts nothing
		case fits == nil && conditional:
			continue // it fits the rewritten command as well, so the engine still applies it
		case fits == nil:
			if fits = func(_, _ string) bool { return true }; decision == agent.Ask {
				decision = agent.Abstain // likewise
			}
		}
		why := fmt.Sprintf("The user's rule %d in %s %s", i+1, path, verbs[decision])
		rules = append(rules, engineRule{tier + rule.Priority, decision, why, fits})
	}
	return rules, nil
}

// matcher returns nil for a rule that fits every command.
func (r policyRule) matcher() (func(command, call string) bool, error) {
	if prefixes := oneOrMany(r.CommandPrefix); len(prefixes) > 0 {
		return func(command, _ string) bool { return beginsWithAny(command, prefixes) }, nil
	}
	pattern := r.ArgsPattern
	if r.CommandRegex != "" {
		pattern = `\x00"command":"(?:` + r.CommandRegex + `)`
	} else if pattern == "" {
		return nil, nil
	}
	compiled, err := regexp.Compile(pattern) // the engine's patterns are RE2 too
	return func(_, call string) bool { return compiled.MatchString(call) }, err
}

func beginsWithAny(command string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		rest, begins := strings.CutPrefix(command, prefix)
		return begins && (rest == "" || rest[0] == '"' || strings.IndexFunc(rest, tools.IsScriptSpace) == 0)
	})
}

func namesShell(tool string) bool {
	return tool == shellTool || tool == "ShellTool" || tool == "*"
}

func oneOrMany(value any) (texts []string) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if text, _ := item.(string); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}
