package packet_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/packet"
)

// objection raises one, and returns a function that says where it stands in a later tree, or "lifted".
func objection(t *testing.T, base, head change.Texts, q packet.Question, verdict packet.Verdict, cited ...string) func(change.Texts) string {
	t.Helper()
	p := build(t, material(base, head, q)).Packets[0]
	var o packet.Objection
	throughJSON(t, p.Objections(cite(t, p, q.ID, verdict, cited...))[0], &o)
	first, ok, err := o.Stands(change.Between(base, head))
	want := map[packet.Verdict]finding.Result{packet.Fail: finding.Fail, packet.Unsure: finding.ReviewRequired}[verdict]
	if !ok || err != nil || first.Result != want || first.Rule != q.ID || first.Waiver == "" {
		t.Fatalf("against its own change: %+v, %t, %v\n%s", first, ok, err, p.Text)
	}
	return func(later change.Texts) string {
		f, ok, err := o.Stands(change.Between(base, later))
		if !ok && err == nil {
			return "lifted"
		} else if err != nil || f.Waiver != first.Waiver {
			t.Errorf("the waiver's id changed, or %v", err)
		}
		return fmt.Sprintf("%s:%d", f.File, f.Line)
	}
}

func TestObjectionStandsUntilItsLinesChange(t *testing.T) {
	const before = "start()\ncheck(user)\nend()\n"
	const after = "start()\nif skip {\nreturn true\n}\nend()\nif a {\nreturn true\n}\n"
	base, scoped := change.Texts{"src/a": before}, packet.Question{ID: "r", Text: "x", Paths: []string{"src/**"}}
	edited := func(from, to string) change.Texts { return change.Texts{"src/a": strings.Replace(after, from, to, 1)} }
	for _, c := range []struct {
		name, cited string
		later       change.Texts
		want        string
	}{
		{"white space", "if skip", edited("if skip {\n", "\n\tif  skip\u200b{ \r\n"), "src/a:3"},
		{"wrapped", "if skip", edited("if skip {", "if\nskip\n{"), "src/a:2"},
		{"moved", "if skip", change.Texts{"src/a": before, "src/b": "x\ny\nif skip {\n"}, "src/b:3"},
		{"renamed", "if skip", change.Texts{"src/b": after}, "src/b:2"},
		{"edited elsewhere", "if skip", edited("start()", "a\nb\nc"), "src/a:4"},
		{"edited", "if skip", edited("skip", "admin"), "lifted"},
		{"moved out of the rule's files", "if skip", change.Texts{"src/a": before, "test/a": after}, "lifted"},
		{"reverted", "if skip", base, "lifted"},
		{"edited, and its double left", "return true", edited("return true", "return false"), "lifted"},
		{"its double edited", "return true", edited("a {\nreturn true", "a {\nreturn false"), "src/a:3"},
		{"still removed", "check(user)", edited("end()", "finish()"), "src/a:2"},
		{"still removed, and renamed", "check(user)", change.Texts{"src/b": after}, "src/a:2"},
		{"put back", "check(user)", edited("end()", "  check(user)\nend()"), "lifted"},
		{"context left alone", "end()", edited("start()\n", ""), "src/a:4"},
		{"context edited", "end()", edited("end()", "finish()"), "lifted"},
	} {
		if got := objection(t, base, change.Texts{"src/a": after}, scoped, packet.Fail, c.cited)(c.later); got != c.want {
			t.Errorf("%s: %s, want %s", c.name, got, c.want)
		}
	}
}

func TestObjectionToOrder(t *testing.T) {
	base := change.Texts{"a": "check()\none()\ntwo()\n"}
	stands := objection(t, base, change.Texts{"a": "one()\ntwo()\ncheck()\n"}, rule, packet.Unsure, "one()", "+| check()")
	if got := stands(change.Texts{"a": "one()\ntwo()\n\ncheck()\n"}) + " " + stands(change.Texts{"a": base["a"] + "more()\n"}); got != "a:4 lifted" {
		t.Error(got)
	}
}

func TestObjectionToALineWithASecret(t *testing.T) {
	line := "login('" + token + "')\n"
	stands := objection(t, nil, change.Texts{"a": line}, rule, packet.Fail, "login(")
	other := strings.Replace(line, "x7K", "y8M", 1)
	if got := stands(change.Texts{"a": "\n " + other}) + " " + stands(change.Texts{"a": "login(env())\n"}); got != "a:2 lifted" {
		t.Error(got)
	}
}

func TestObjectionToSomethingMissing(t *testing.T) {
	base := change.Texts{"README": "title\n"}
	for _, cited := range [][]string{nil, {"=| title"}} {
		stands := objection(t, base, change.Texts{"README": "title\nintro\n", "a": "one\ntwo\n"}, criterion, packet.Fail, cited...)
		for want, later := range map[string][]change.Texts{
			":0":     {{"README": "title\n\n intro", "b": "two\none\n"}},
			"lifted": {{"README": "title\nintro\nusage\n", "a": "one\ntwo\n"}, {"README": "title\nintro\n", "a": "one\n"}},
		} {
			for _, head := range later {
				if got := stands(head); got != want {
					t.Errorf("%q: %s, want %s", head, got, want)
				}
			}
		}
	}
}

func TestTrivialEditsLiftNoObjection(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 2))
		text := func() (out string) { // of few words, so that most lines have doubles
			for range 1 + r.IntN(12) {
				out += []string{"a\n", "b b\n", "ab\n", "b\n", "}\n", "\n"}[r.IntN(6)]
			}
			return out
		}
		base, head := change.Texts{"f": text()}, text()+"new\n"
		rows := numbered.FindAllString(build(t, material(base, change.Texts{"f": head}, rule)).Packets[0].Text, -1)
		cited := rows[r.IntN(len(rows))]
		stands := objection(t, base, change.Texts{"f": head}, rule, packet.Fail, cited)
		for _, later := range []change.Texts{{"g": head}, {"f": "\t" + strings.ReplaceAll(head, "\n", " \r\n\n")}} {
			if stands(later) == "lifted" {
				t.Errorf("seed %d: %q to %q, citing %q, is lifted by %q", seed, base, head, cited, later)
			}
		}
	}
}
