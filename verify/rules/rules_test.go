package rules_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
	"github.com/writ/writ/verify/rules"
)

// The guard asks Cedar about every rule, with the whole context. The verifier takes short cuts.
func TestTheVerifierGivesTheGuardsVerdicts(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	condition := func() string {
		return pick("when", "when", "unless") + " { " + pick(
			`context.workspace == "/w"`, `context.command == "make" || context.command like "make *"`, `context.command like "*\"*"`, `context.tool == "Bash"`,
			`resource is File && resource.relative like "src/*"`, `resource in Zone::"home"`, `context has reader && context.reader`, `principal == Agent::"codex"`,
			`context.publishes || context.boxed`, `context.shell && 9223372036854775807 + (if context.vital then 1 else 0) > 0`) + " }"
	}
	seen := map[rules.Rank]int{}
	for range 150 {
		sources, err := policy.Builtin(pick("strict", "standard"))
		for _, layer := range []policy.Layer{policy.User, policy.Untrusted} {
			var text strings.Builder
			for range random.IntN(4) {
				fmt.Fprintf(&text, "%s (principal, %s, resource) %s %s;\n",
					pick("permit", "permit", "@contain permit", `@review("low") permit`, `@review("high") forbid`, "forbid"),
					pick("action", `action == Action::"read"`, `action in [Action::"execute", Action::"network", Action::"read"]`), condition(), pick("", condition()))
			}
			sources = append(sources, policy.Source{Layer: layer, Path: string(layer), Text: text.String()})
		}
		guards, compileErr := policy.Compile(sources)
		if err != nil || compileErr != nil {
			t.Fatal(err, compileErr)
		}
		var recorded []rules.Source
		for _, source := range sources {
			recorded = append(recorded, rules.Source{Layer: string(source.Layer), Text: source.Text})
		}
		verifiers := rules.Compile(recorded)

		for range 60 {
			q := policy.Question{Agent: pick("claude", "codex"), Tool: pick("Bash", "Read"), Workspace: pick("/w", "/v"), Shell: random.IntN(4) > 0, Boxed: random.IntN(2) > 0}
			a := rules.Action{Agent: format.Encode(q.Agent), Tool: format.Encode(q.Tool), Workspace: format.Encode(q.Workspace), Shell: q.Shell, Boxed: q.Boxed}
			for range random.IntN(4) {
				kind, trait := random.IntN(len(rules.Kinds)), pick("", "", "", "reader", "publishes", "mcp", "vital", "reachable", "toolchain")
				e := action.Effect{
					Kind: action.Kind(rules.Kinds[kind]), Target: pick("/w/src/a", "/w", "make"), Zone: action.Zone(pick("", "workspace", "workspace", "home", "temp")),
					Command: pick("", "make", "make all", `echo "a"`), Traits: []action.Trait{action.Trait(trait)},
				}
				q.Effects = append(q.Effects, e)
				a.Effects = append(a.Effects, rules.Effect{
					Kind: rules.Kind(kind), Traits: rules.TraitNamed[trait], Target: format.Encode(e.Target), Zone: format.Encode(e.Zone), Command: format.Encode(e.Command),
				})
			}
			decision := guards.Decide(q)
			want := map[policy.Verdict]rules.Rank{policy.Contain: rules.Contain, policy.Review: rules.Risks[string(decision.Risk)], policy.Deny: rules.Deny}[decision.Verdict]
			if got, _ := verifiers.Judge(&a); got != want {
				t.Fatalf("the rank is %d, and the guard says %+v\nof %+v\nunder %+v", got, decision, q, sources[2:])
			}
			seen[want]++
		}
	}
	if len(seen) != int(rules.Deny)+1 {
		t.Errorf("the cases reach only the ranks %v", seen)
	}
}

func TestTheProfilesKeepToTheDialectAndTheirAllowance(t *testing.T) {
	for _, profile := range []string{"strict", "standard"} {
		var screen rules.Screen
		sources, err := policy.Builtin(profile)
		for _, source := range sources {
			if fault := screen.Check(source.Text); fault != nil {
				t.Errorf("%s: %+v", source.Path, fault)
			}
		}
		if err != nil || screen.Tokens > 2000 {
			t.Errorf("%s has %d tokens: %v", profile, screen.Tokens, err)
		}
	}
}

func FuzzScreen(f *testing.F) {
	for _, seed := range []string{`permit (principal, action, resource) when { "a\u{2a}" like "\*" }; // é`, "\"open\n", "a\rb", "! -", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		fault := new(rules.Screen).Check(text)
		compiled := rules.Compile([]rules.Source{{Layer: rules.User, Text: "permit (principal, action, resource);\n" + text}})
		if rank, _ := compiled.Judge(&rules.Action{}); fault != nil && rank != rules.Deny {
			t.Fatalf("%q has the fault %+v, and is not broken", text, fault)
		}
	})
}
