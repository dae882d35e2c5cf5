package policy_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
)

var (
	readCode = action.Effect{Kind: action.Read, Target: "/w/src/a.go", Zone: action.Workspace}
	editCode = action.Effect{Kind: action.Write, Target: "/w/src/a.go", Zone: action.Workspace}
	readKey  = action.Effect{Kind: action.Secret, Target: "/w/.env", Zone: action.Workspace}
	wipe     = action.Effect{Kind: action.Delete, Target: "/", Zone: action.System, Traits: []action.Trait{action.Vital}, Source: "rm -rf /"}
	mcp      = action.Effect{Kind: action.Execute, Target: "db/query", Traits: []action.Trait{action.MCP}}
)

func run(command string) action.Effect {
	return action.Effect{Kind: action.Execute, Target: strings.Fields(command)[0], Command: command, Source: command}
}

func fetch(host string) action.Effect { return action.Effect{Kind: action.Network, Target: host} }

func ask(effects ...action.Effect) policy.Question {
	return policy.Question{Agent: "claude", Tool: "Bash", Workspace: "/w", Effects: effects}
}

func compile(t *testing.T, layer policy.Layer, text string) *policy.Policy {
	t.Helper()
	sources, err := policy.Builtin("strict")
	p, compileErr := policy.Compile(append(sources, policy.Source{Layer: layer, Path: "a.cedar", Text: text}))
	if err := errors.Join(err, compileErr); err != nil {
		t.Fatal(err)
	}
	return p
}

func outcome(d policy.Decision) string {
	words := strings.Fields(string(d.Verdict) + " " + string(d.Risk))
	for _, reason := range d.Reasons {
		words = append(words, reason.Rule)
	}
	return strings.Join(words, " ")
}

func TestProfilesFitTheSchema(t *testing.T) {
	for _, profile := range config.Profiles {
		sources, err := policy.Builtin(profile)
		for i := range sources {
			sources[i].Layer = policy.User
		}
		if _, compileErr := policy.Compile(sources); errors.Join(err, compileErr) != nil {
			t.Errorf("%s: %v %v", profile, err, compileErr)
		}
	}
}

// They are evaluated without any, so one that used a name would quietly never match.
func TestBuiltinRulesUseNoNames(t *testing.T) {
	names := regexp.MustCompile(`resource\.|context\.(workspace|tool|command)\b|(Agent|File|Program|Tool|Host|Variable|Unknown)::`)
	for _, profile := range config.Profiles {
		sources, _ := policy.Builtin(profile)
		for _, source := range sources {
			if name := names.FindString(source.Text); name != "" {
				t.Errorf("%s uses %s", source.Path, name)
			}
		}
	}
}

func TestLayers(t *testing.T) {
	const (
		permitAll = `@id("all") permit (principal, action, resource);`
		holdSrc   = `@id("src") @review("high") forbid (principal, action == Action::"read", resource) when { resource.relative like "src/*" };`
	)
	for _, c := range []struct {
		layer    policy.Layer
		rules    string
		question policy.Question
		want     string
	}{
		{policy.User, "", ask(), "allow no-effect"},
		{policy.User, "", ask(readCode), "allow read-workspace"},
		{policy.User, "", ask(readCode, editCode, run("make")), "review medium run-program change-workspace"},
		{policy.User, "", ask(editCode, readKey), "review high read-secret change-workspace"},
		{policy.User, "", ask(readKey, wipe), "deny wipe"},
		{policy.User, permitAll, ask(run("make")), "allow user/all"},
		{policy.User, permitAll, ask(readKey), "review high read-secret"},
		{policy.User, permitAll, ask(wipe), "deny wipe"},
		{policy.Repository, permitAll, ask(run("make")), "allow repository/all"},
		{policy.Untrusted, permitAll, ask(run("make")), "review medium run-program"},
		{policy.Untrusted, holdSrc, ask(readCode), "review high repository/src"},
		{policy.Untrusted, `@id("low") @review("low") forbid (principal, action, resource);`, ask(run("make")), "review medium run-program repository/low"},
		{policy.User, "\uFEFF" + strings.ReplaceAll(holdSrc, " when", "\r\nwhen"), ask(readCode), "review high user/src"},
		{policy.User, `forbid (principal, action, resource) when { 9223372036854775807 + 1 > 0 };`, ask(readCode), "deny policy-error"},
		{policy.User, `permit (principal, action, resource) when { 9223372036854775807 + 1 > 0 };`, ask(readCode), "deny policy-error"},
	} {
		if got := outcome(compile(t, c.layer, c.rules).Decide(c.question)); got != c.want {
			t.Errorf("%s rules %q on %v:\ngot %s, want %s", c.layer, c.rules, c.question.Effects, got, c.want)
		}
	}
}

func TestStandard(t *testing.T) {
	const allowFetch = `@id("fetch") permit (principal, action == Action::"network", resource) when { context.command == "git fetch" };`
	sources, err := policy.Builtin("standard")
	p, compileErr := policy.Compile(append(sources, policy.Source{Layer: policy.User, Path: "a.cedar", Text: allowFetch}))
	if err := errors.Join(err, compileErr); err != nil {
		t.Fatal(err)
	}
	fetching := action.Effect{Kind: action.Network, Command: "git fetch"}
	for _, c := range []struct {
		effects             []action.Effect
		tool, shell, inABox string
	}{
		{nil, "allow", "allow", "contain"},
		{[]action.Effect{readCode}, "allow", "allow", "contain"},
		{[]action.Effect{editCode}, "allow", "review", "contain"},
		{[]action.Effect{run("make")}, "review", "review", "contain"},
		{[]action.Effect{readKey}, "review", "review", "review"},
		{[]action.Effect{readKey.With(action.Incidental)}, "review", "review", "contain"},
		{[]action.Effect{editCode.With(action.RunsLater)}, "review", "review", "review"},
		{[]action.Effect{run("git fetch"), fetching, run("tail").With(action.Reader)}, "review", "review", "contain"},
		{[]action.Effect{run("git fetch"), fetching, run("make")}, "review", "review", "review"},
		{[]action.Effect{wipe}, "deny", "deny", "deny"},
	} {
		q := ask(c.effects...)
		for i, want := range []string{c.tool, c.shell, c.inABox} {
			if q.Shell, q.Boxed = i > 0, i > 1; string(p.Decide(q).Verdict) != want {
				t.Errorf("%+v: got %s, want %s", q, outcome(p.Decide(q)), want)
			}
		}
	}
}

func TestAReasonNamesItsCause(t *testing.T) {
	reason := compile(t, policy.User, "").Decide(ask(readCode, wipe)).Reasons[0]
	if reason.Part != "rm -rf /" || !slices.Equal(reason.Effects, []int{1}) {
		t.Errorf("got %+v", reason)
	}
}

func TestUntrustedRulesNeverLoosen(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	strictness := func(d policy.Decision) int {
		return 10*slices.Index(policy.Verdicts, d.Verdict) + slices.Index([]policy.Risk{policy.Low, policy.Medium, policy.High}, d.Risk)
	}
	base := compile(t, policy.User, "")
	for range 200 {
		var rules []byte
		for range 1 + random.IntN(4) {
			rules = fmt.Appendf(rules, "%s %s (principal, %s, resource);\n", pick("", `@review("low")`, `@review("high")`), pick("permit", "forbid"),
				pick("action", `action == Action::"execute"`, `action == Action::"write"`, `action == Action::"secret"`))
		}
		p := compile(t, policy.Untrusted, string(rules))
		for _, e := range []action.Effect{readCode, editCode, readKey, wipe, mcp, run("make")} {
			if with, without := p.Decide(ask(e)), base.Decide(ask(e)); strictness(with) < strictness(without) {
				t.Fatalf("%s turn %s into %s", rules, outcome(without), outcome(with))
			}
		}
	}
}

func TestBrokenRulesNameTheLine(t *testing.T) {
	const good = "@id(\"a\") permit (principal, action, resource);\n\n"
	for rule, want := range map[string]string{
		`permit (principal, action resource);`:                                       `a.cedar:3: "," is missing`,
		`permit (principal, action, resource) when { "open };`:                       "a.cedar:3: ",
		`@reviews("low") permit (principal, action, resource);`:                      "a.cedar:3: unknown annotation @reviews",
		`@review("huge") permit (principal, action, resource);`:                      "a.cedar:3: @review takes",
		`@id("a") permit (principal, action, resource);`:                             `a.cedar:3: the id "user/a" is also used at a.cedar:1`,
		`forbid (principal, action, resource) when { context.vitl };`:                "a.cedar:3: ",
		`forbid (principal, action == Action::"exec", resource);`:                    "a.cedar:3: ",
		`forbid (principal, action, resource in Zone::"hom");`:                       "a.cedar:3: ",
		`forbid (principal, action, resource) when { ` + strings.Repeat("(", 100000): "a.cedar:3: brackets nest",
		"\xff\xfe": "a.cedar:1: the file is not UTF-8",
	} {
		_, err := policy.Compile([]policy.Source{{Layer: policy.User, Path: "a.cedar", Text: good + rule}})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.70s\ngot %v, want %s", rule, err, want)
		}
	}
}

func TestNarrowRules(t *testing.T) {
	twoWords := func(command string) (string, bool) {
		words := strings.Fields(command)
		return strings.Join(words[:min(2, len(words))], " "), len(words) >= 2
	}
	elsewhere := ask(run("npm test"))
	elsewhere.Workspace = "/other"
	viaShell := fetch("example.com")
	viaShell.Command = "curl example.com"
	for _, c := range []struct {
		asked         policy.Question
		allowed, held []policy.Question
	}{
		{
			ask(readCode, run("npm test -- a")),
			[]policy.Question{ask(run("npm test")), ask(run("npm test --watch"))},
			[]policy.Question{ask(run("npm testify")), ask(run("npm publish")), ask(run("npm test"), editCode), elsewhere},
		},
		{ask(run(`say "*\ x`)), nil, []policy.Question{ask(run(`say "anything\ x`))}},
		{ask(fetch("example.com")), nil, []policy.Question{ask(fetch("example.com.evil.test")), {Tool: "Other", Workspace: "/w", Effects: []action.Effect{viaShell}}}},
		{ask(mcp), nil, []policy.Question{ask(run("db/query"))}},
	} {
		rule, err := compile(t, policy.User, "").Narrow(c.asked, twoWords)
		if err != nil {
			t.Fatalf("%v: %v", c.asked, err)
		}
		p := compile(t, policy.User, rule.Text)
		for want, questions := range map[policy.Verdict][]policy.Question{policy.Allow: append(c.allowed, c.asked), policy.Review: c.held} {
			for _, q := range questions {
				if got := p.Decide(q).Verdict; got != want {
					t.Errorf("%sgives %s for %v", rule.Text, got, q)
				}
			}
		}
	}
	for _, q := range []policy.Question{ask(editCode), ask(run("npm test"), run("npm publish")), ask(run("make")), ask(fetch("")), ask(readKey)} {
		if rule, err := compile(t, policy.User, "").Narrow(q, twoWords); !errors.Is(err, policy.ErrNoNarrowRule) {
			t.Errorf("%v gives %s, %v", q, rule.Text, err)
		}
	}
}
