//go:build unix

package setup

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// A scribe writes settings in any way that an agent's grammar allows.
type scribe struct {
	*rand.Rand
	grammar
	newline string
}

func (s scribe) pick(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s scribe) gap() string {
	if s.comments && s.IntN(4) == 0 {
		return s.pick(" // a \"note\", }"+s.newline, "/* [ */", s.newline+"  /* more"+s.newline+" */ ")
	}
	return s.pick("", "", " ", s.newline, s.newline+"  ", s.newline+"\t")
}

// wrap puts some of the items between brackets, in any order.
func (s scribe) wrap(brackets string, items ...string) string {
	items = slices.DeleteFunc(items, func(item string) bool { return !strings.Contains(item, "EDITED") && s.IntN(2) == 0 })
	s.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	for i := range items {
		items[i] = s.gap() + items[i] + s.gap()
	}
	if s.trailingCommas && len(items) > 0 && s.IntN(2) == 0 {
		items = append(items, "")
	}
	return brackets[:1] + strings.Join(items, ",") + s.gap() + brackets[1:]
}

func (s scribe) settings(events []event) string {
	pair := func(name, value string) string { return fmt.Sprintf("%q%s:%s%s", name, s.gap(), s.gap(), value) }
	var lists []string
	for _, e := range append([]event{{name: "Other"}}, events...) {
		lists = append(lists, pair(e.name, s.wrap("[]", `{"command":"lint"}`, `{"hooks":`+s.wrap("[]", `{"command":"lint hook claude pre"}`)+`}`)))
	}
	members := []string{
		pair("hooks", s.wrap("{}", lists...)), pair("version", "1"), pair("plugin", s.wrap("[]", `"other"`)),
		pair("hooksConfig", s.wrap("{}", pair("enabled", s.pick("true", "false")), pair("disabled", "[]"))),
		pair("unknown", s.pick(`1.50`, `"caf\u00e9 // not a comment"`, `{"a":[null]}`)), pair("mine", s.pick(`"EDITED"`, `0`)),
	}
	text := s.gap() + s.wrap("{}", members...) + s.gap()
	if s.IntN(10) == 0 {
		text = s.pick("", " ", s.newline)
	} else if s.comments {
		text += s.pick("", "// the end")
	}
	if s.bom {
		return s.pick("", "\uFEFF") + text
	}
	return text
}

func (s scribe) requirements() string {
	features := s.pick("", "features.other = true\n", "[features] # mine\nother = true\n", "[features]\nhooks = true\n", "[features]\n")
	text := s.pick("", "# rules\nmine = 'EDITED'\n", "text = '''\n[features]\n'''\n") + features + s.pick("", "[rules]\nx = 1\n\n")
	return strings.ReplaceAll(strings.TrimSuffix(text, s.pick("", "\n")), "\n", s.newline)
}

// everyPart returns each file of every agent, the user's and the administrator's.
func everyPart(t *testing.T) (parts []Target) {
	for _, user := range newTarget(t, "claude").machine.Targets() {
		managed, _ := user.Managed()
		parts = append(append(parts, user), managed.Parts()...)
	}
	return parts
}

func TestInstallThenUninstallChangesNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, part := range everyPart(t) {
		for range 80 {
			s := scribe{Rand: random, grammar: anyGrammar}
			s.newline = s.pick("\n", "\r\n")
			var original string
			switch format := part.dialect.format.(type) {
			case plugin:
				continue
			case requirements:
				original = s.requirements()
			case pluginList:
				original = s.settings(nil)
			case hookTable:
				if s.grammar = format.grammar; format.ownFile {
					continue
				}
				original = s.settings(part.dialect.events)
			}
			roundTrip(t, part, original)
		}
	}
}

// roundTrip installs twice, from two places, and lets the user edit a value before it uninstalls.
func roundTrip(t *testing.T, part Target, original string) {
	t.Helper()
	format, r := part.dialect.format, part.newReceipt([]byte(original))
	installed, err := format.with(part, []byte(original), Hook{"/Ann's tools/writ", "hook"}, &r)
	if err == nil {
		installed, err = format.with(part, installed, thin, &r)
	}
	if again, againErr := format.with(part, installed, thin, &r); err != nil || againErr != nil || string(again) != string(installed) {
		t.Fatalf("%s: %v, %v, from\n%q to\n%q and\n%q", part.File, err, againErr, original, installed, again)
	}
	edit := strings.NewReplacer("EDITED", "another value").Replace
	stripped, err := format.without(part, []byte(edit(string(installed))), thin, r)
	if got := string(r.restore(part.File, stripped)); err != nil || got != edit(original) {
		t.Fatalf("%s: %v: got\n%q, want\n%q", part.File, err, got, edit(original))
	}
}

func TestUninstallLeavesNoFileOrFolder(t *testing.T) {
	parts := everyPart(t)
	for _, part := range parts {
		apply(t, part.Install, thin, Created)
	}
	for _, part := range slices.Backward(parts) {
		apply(t, part.Uninstall, thin, Removed)
	}
	for _, folder := range []string{parts[0].machine.Home, parts[0].machine.Root} {
		if left, _ := os.ReadDir(folder); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	}
}

func TestUninstallKeepsWhatWasAddedAmongWritsLines(t *testing.T) {
	for _, test := range []struct{ agent, old, added, want string }{
		{"gemini", `"BeforeTool": [`, ` // mine`, "// mine\n"},
		{"gemini", `"hooks": {`, ` /* mine */`, "/* mine */"},
		{"cursor", `"stop": [`, `{"command": "lint"},`, `"version": 1`},
	} {
		target := newTarget(t, test.agent)
		apply(t, target.Install, thin, Created)
		write(t, target.File, strings.Replace(read(t, target.File), test.old, test.old+test.added, 1))
		apply(t, target.Uninstall, thin, Edited)
		got := read(t, target.File)
		if _, err := target.Install(thin); err != nil || !strings.Contains(got, test.want) || strings.Contains(got, "writ-hook") {
			t.Errorf("%v, and left\n%s", err, got)
		}
	}
}
