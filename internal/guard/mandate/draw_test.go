package mandate_test

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/shell"
	"github.com/writ/writ/verify/format"
)

// mapping takes a tool, or else a command's words.
func mapping(kind format.Name, call, argument string) format.Mapping {
	m := format.Mapping{Kind: kind, Resource: "account", Argument: argument, Amount: "1"}
	if tool, isTool := strings.CutPrefix(call, "tool "); isTool {
		m.Tool = tool
	} else {
		m.Command = strings.Fields(call)
	}
	return m
}

var mapped = &mandate.Charter{Registry: &format.Registry{Actions: []format.Mapping{
	mapping("transfer", "bank transfer", "--amount"), mapping("purchase", "shop buy", "1"), mapping("rent", "cloud rent", "-n"),
	mapping("preview", "ship", ""), mapping("release", "ship --env prod", ""), mapping("publish", "cargo publish", ""),
	mapping("stage", "kubectl apply -f stage/app.yaml", ""), mapping("live", "kubectl apply -f live/app.yaml", ""),
	mapping("pay", "tool bank/pay", "/order/amount"), mapping("wire", "tool bank/wire", ""), mapping("cable", "tool post/wire", ""),
}}}

const denied = "denied"

func describe(draw *format.Draw, err error) string {
	switch {
	case err != nil:
		return denied
	case draw == nil:
		return ""
	}
	return fmt.Sprint(draw.Kind, " ", draw.Amount)
}

func readCommand(scene *action.Scene, command string) (action.Analysis, string) {
	analysis, err := shell.Analyze(scene, scene.Workspace, command)
	if err != nil {
		return analysis, denied
	}
	return analysis, describe(mapped.ReadDraw(action.Action{Op: action.Shell{Command: command}}, analysis))
}

func readTool(agentsName, server, tool, input string) string {
	effect := action.Effect{Kind: action.Execute, Target: server + "/" + tool, Traits: []action.Trait{action.MCP}}
	call := action.Action{Tool: agentsName, Op: action.CallMCP{Server: server, Tool: tool}, Input: []byte(input)}
	return describe(mapped.ReadDraw(call, action.Analysis{Effects: []action.Effect{effect}}))
}

var commands = map[string][]string{
	"transfer 60": {
		"bank transfer --amount 60", "bank transfer --to x --amount=60.00", `/opt/bin/bank 'transfer' --amount "6"0`, "BANK.exe transfer --amount 60",
		"bank transfer --amount 60 >out 2>&1 # paid", "bank transfer --amount 60 -- x", "bank transfer \\\n --amount 60\n",
	},
	"purchase 12.5": {"shop buy 12.50 --gift"},
	"rent 3":        {"cloud rent --name big -n 3"},
	"preview 1":     {"ship", "./ship --env test"},
	"release 1":     {"ship --env prod --force"},
	"live 1":        {"kubectl apply -f live/app.yaml"},
	"": {
		"bank balance", "bank help $TOPIC", "bank --json balance", "echo bank transfer --amount 60", "git commit -m 'Mend the bank transfer form'",
		"git checkout ship", "which bank", "$CC -o main main.c", "cargo build",
	},
	denied: {
		// No plain amount.
		"bank transfer", "bank transfer --amount", "bank transfer --amount -5", "bank transfer --amount 1e3", "bank transfer --amount 1,000", "bank transfer --amount 060",
		"bank transfer --amount $N", "bank transfer --amount 6*", "bank transfer --amount {1,99}", `bank transfer --amount $'6\x30'`, "shop buy", "shop buy --count 2 90",
		// Two readings.
		"bank transfer --amount 1 --amount 99", "bank transfer --amount 1 --amo=99", "bank transfer --amount 1 --AMOUNT 99", "bank transfer -- --amount 1",
		"cloud rent -n 1 -vn99", "bank transfer --amount 99>out 1", "shop buy 1 &>out shop buy 99", "bank transfer --amount 1\r99",
		"ship --force --env prod", "ship --env=prod", "ship app --env prod", "kubectl apply -f stage/app.yaml -f live/app.yaml", "kubectl -f live/app.yaml apply",
		// Perhaps more than once.
		"shop buy 1; shop buy 1", "for i in 1 2; do shop buy 1; done", "f() { shop buy 1; }; f; f", "shop buy 1 &", "shop buy 1 | cat", "(shop buy 1)",
		"seq 9 | xargs -n1 shop buy 1", "watch shop buy 1", "shop buy 1 $(shop buy 99)", "shop buy 1 <(shop buy 99)", "shop buy 1 # a \\\nshop buy 99",
		"find . -exec shop buy 1 ';'", "echo # a \\\nshop buy 99",
		// Not in plain sight.
		"A=1 shop buy 1", "env shop buy 1", "sh -c 'shop buy 1'", "eval shop buy 1", "npx ship", "uv run shop buy 1", "vault exec -- shop buy 1", "$(which shop) buy 1",
		"bank --profile x transfer --amount 1", "bank $VERB --amount 1", "bank ''$VERB --amount 1", "cargo +nightly publish",
		"bank --note '" + strings.Repeat(";", 500) + "' transfer --amount 1", "'/a/shop buy 1'",
	},
}

func TestReadingADrawFromACommand(t *testing.T) {
	scene := guardtest.NewScene(t)
	for want, list := range commands {
		for _, command := range list {
			if _, got := readCommand(scene, command); got != want {
				t.Errorf("%.80q: got %q, want %q", command, got, want)
			}
		}
	}
}

func TestReadingADrawFromATool(t *testing.T) {
	for _, c := range []struct{ name, server, tool, input, want string }{
		{"", "bank", "pay", `{"order": {"amount": 0.10}}`, "pay 0.1"},
		{"", "Bank", "pay", `{"order": {"amount": "9007199254740993"}}`, "pay 9007199254740993"},
		{"", "?", "pay", `{"order": {"amount": 5}}`, "pay 5"},
		{"mcp", "bank", "pay", `{"server": "bank", "tool": "pay", "arguments": {"order": {"amount": 5}}}`, "pay 5"},
		{"", "post", "wire", `{}`, "cable 1"},
		{"", "?", "wire", `{}`, denied},
		{"", "bank", "balance", `{}`, ""},
		{"", "shop", "pay", `{}`, ""},
		{"", "bank", "pay", `{"amount": 5}`, denied},
		{"", "bank", "pay", `{"order": [5]}`, denied},
		{"", "bank", "pay", `{"order": {"amount": null}}`, denied},
		{"", "bank", "pay", `{"order": {"amount": -5}}`, denied},
		{"", "bank", "pay", `{"order": {"amount": 5e2}}`, denied},
		{"", "bank", "pay", `{"order": {"amount": 1, "amount": 99}}`, denied},
		{"", "bank", "pay", `{"order": {"amount": 1}, "Order": {"amount": 99}}`, denied},
	} {
		if got := readTool(c.name, c.server, c.tool, c.input); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestMappingsThatCouldNotWork(t *testing.T) {
	for _, c := range []struct{ call, argument, refusal string }{
		{"bank refund", "--amount", ""},
		{"./bank refund", "", "without its folder"},
		{"bank $X", "", "plain words"},
		{"bank refund", "0", "must be a flag"},
		{"bank refund", "--", "must be a flag"},
		{"bank refund", "--amount=", "must be a flag"},
		{"tool refund", "", "SERVER/TOOL"},
		{"tool bank/refund", "amount", "JSON pointer"},
		{"Bank transfer", "--fee", "earlier action"},
		{"tool bank/Pay", "/fee", "earlier action"},
	} {
		if err := mandate.CheckMappings(append(slices.Clone(mapped.Registry.Actions), mapping("extra", c.call, c.argument))); !says(err, c.refusal) {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}

// What a verifier takes for a registry's action is read or denied, and what is read is the value that was written.
func FuzzReadDraw(f *testing.F) {
	for _, list := range commands {
		for _, command := range list {
			f.Add(command, "12.50")
		}
	}
	f.Add("", `"7"`)
	scene := guardtest.NewScene(f)
	f.Fuzz(func(t *testing.T, command, amount string) {
		analysis, got := readCommand(scene, command)
		for _, e := range analysis.Effects {
			words := strings.Split(e.Command, " ")
			words[0] = words[0][strings.LastIndex(words[0], "/")+1:]
			for _, m := range mapped.Registry.Actions {
				if got == "" && e.Kind == action.Execute && m.Tool == "" && slices.Equal(words[:min(len(words), len(m.Command))], m.Command) {
					t.Fatalf("%q runs %q with no draw", command, e.Command)
				}
			}
		}
		if strings.ContainsAny(amount, `'"\,}`) {
			return
		}
		_, byFlag := readCommand(scene, "bank transfer --amount '"+amount+"'")
		for _, got := range []string{byFlag, readTool("", "bank", "pay", `{"order": {"amount": "`+amount+`"}}`), readTool("", "bank", "pay", `{"order": {"amount": `+amount+`}}`)} {
			if got == denied {
				continue
			}
			_, figure, _ := strings.Cut(got, " ")
			read, isRead := new(big.Rat).SetString(figure)
			if written, ok := new(big.Rat).SetString(strings.TrimSpace(amount)); !ok || !isRead || read.Sign() < 0 || read.Cmp(written) != 0 {
				t.Fatalf("%q is read as %q", amount, got)
			}
		}
	})
}
