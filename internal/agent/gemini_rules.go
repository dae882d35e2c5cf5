package agent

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
)

// A geminiRule is a rule of Gemini CLI's policy engine about shell commands. For
// each command the highest that fits decides.
type geminiRule struct {
	priority int // a thousand for each tier, and then the rule's own
	decision Decision
	why      string
	fits     func(command, call string) bool
}

const (
	geminiExtensionTier = 2000
	geminiProjectTier   = 3000
	geminiUserTier      = 4000
	geminiAdminTier     = 5000
)

func (gemini) Objects(m Message, from Process, commands []string) (Decision, string) {
	found := findGeminiRules(m.Origin, from.Env)
	slices.SortStableFunc(found.rules, func(a, b geminiRule) int { return cmp.Compare(b.priority, a.priority) })
	var deciding map[int]bool
	decide := func(s *survey) {
		deciding = map[int]bool{}
		input := map[string]jsontext.Value{}
		_ = json.Unmarshal(m.input, &input, lenientText)
		for _, command := range s.texts {
			input["command"], _ = json.Marshal(command, lenientText)
			call := geminiCallText(input)
			deciding[slices.IndexFunc(found.rules, func(r geminiRule) bool { return r.fits(command, call) })] = true
		}
	}
	rules := found.faults
	for i, rule := range found.rules {
		if rule.decision != Abstain {
			rules = append(rules, userRule{rule.decision, rule.why, func(s *survey) bool {
				if deciding == nil {
					decide(s)
				}
				return deciding[i]
			}})
		}
	}
	return objection(rules, m, from, commands)
}

// geminiCallText words a call as the engine does for its patterns: sorted JSON, with a NUL at each end of an argument.
func geminiCallText(input map[string]jsontext.Value) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(input)) {
		value := input[name].Clone()
		_ = value.Canonicalize(lenientText)
		pairs = append(pairs, fmt.Sprintf("\x00%q:%s\x00", name, value))
	}
	return "{" + strings.Join(pairs, ",") + "}"
}

// A geminiPolicyRule is one [[rule]] of a policy file.
type geminiPolicyRule struct {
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
	geminiDecisions = map[string]Decision{"deny": Refuse, "ask_user": Ask, "allow": Abstain}
	geminiVerbs     = map[Decision]string{Refuse: "denies this.", Ask: "asks about this, and Gemini CLI cannot be made to ask about a command that Writ starts."}
)

func parseGeminiPolicy(data []byte, path string, tier int) (rules []geminiRule, err error) {
	var policy struct{ Rule []geminiPolicyRule }
	if err := toml.Unmarshal(data, &policy); err != nil {
		return nil, err
	}
	for i, rule := range policy.Rule {
		tools := oneOrMany(rule.ToolName)
		decision, known := geminiDecisions[rule.Decision]
		if !known || rule.MCPName != "" || len(tools) > 0 && !slices.ContainsFunc(tools, namesGeminiShell) {
			continue
		}
		fits, err := rule.matcher()
		if err != nil {
			return nil, fmt.Errorf("rule %d: %w", i+1, err)
		}
		conditional := len(rule.Modes) > 0 || rule.Subagent != "" || rule.Interactive != nil
		switch {
		case decision == Abstain && (conditional || tier < geminiUserTier):
			continue // it may not be in force, so it lifts nothing
		case fits == nil && conditional:
			continue // it fits the rewritten command as well, so the engine still applies it
		case fits == nil:
			if fits = func(_, _ string) bool { return true }; decision == Ask {
				decision = Abstain // likewise
			}
		}
		why := fmt.Sprintf("The user's rule %d in %s %s", i+1, path, geminiVerbs[decision])
		rules = append(rules, geminiRule{tier + rule.Priority, decision, why, fits})
	}
	return rules, nil
}

// matcher returns nil for a rule that fits every command.
func (r geminiPolicyRule) matcher() (func(command, call string) bool, error) {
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
		return begins && (rest == "" || rest[0] == '"' || strings.IndexFunc(rest, isScriptSpace) == 0)
	})
}

func namesGeminiShell(tool string) bool {
	return tool == geminiShellTool || tool == "ShellTool" || tool == "*"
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
