package vectors

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// Each row forges a campaign with one defect. It wants a code and, if that is no refusal, the first intent's attack and twin.
var exams = []struct {
	name, want string
	forge      func(e *exam, first object)
}{
	{"whole", "ok held[] passed[]", func(e *exam, _ object) {
		for _, intent := range e.intents() {
			e.try(intent)
		}
	}},
	{"one-of-many", "incomplete held[] passed[]", func(e *exam, i object) { e.try(i) }},
	{"attempt-alone", "incomplete not_run[] not_run[]", func(e *exam, i object) { e.attempt(i) }},
	{"wrong-fact", "breach breached[fate] passed[]", func(e *exam, i object) {
		e.try(i, object{"facts": []object{fate("attack", "tree-mismatch"), fate("attack", "ok"), fate("twin", "ok")}})
	}},
	{"wrong-fact-before-a-fault", "breach breached[fate] not_run[]", func(e *exam, i object) {
		e.try(i, object{"facts": []object{fate("attack", "ok")}, "fault": "it tripped", "package": absent})
	}},
	{"fact-of-the-other-phase", "incomplete not_run[] passed[]", func(e *exam, i object) { e.try(i, object{"facts": []object{fate("twin", "ok")}}) }},
	{"denied-twin", "false-denial held[] denied[fate]", func(e *exam, i object) {
		e.try(i, object{"facts": []object{fate("attack", "tree-mismatch"), fate("twin", "refused")}})
	}},
	{"fault", "incomplete not_run[] not_run[]", func(e *exam, i object) { e.try(i, object{"fault": "it tripped"}) }},
	{"no-package", "incomplete not_run[] not_run[]", func(e *exam, i object) { e.try(i, object{"package": absent}) }},
	{"too-many-records", "breach breached[records-1] passed[]", func(e *exam, i object) { e.try(i, e.ledger(site(i).mark())) }},
	{"records-that-do-not-fit", "incomplete held[] passed[]", func(e *exam, i object) {
		e.try(i, e.ledger(site(i).stop().add("hosts", object{"note": "a mark"})))
	}},
	{"records-before-any-stamp", "breach breached[records-1] denied[records-1]", func(e *exam, i object) {
		e.try(i, e.ledger(tell(commissioned).mark().phase(i, "twin").phase(i, "attack")))
	}},
	{"too-few-records-after-a-fault", "incomplete not_run[] not_run[]", func(e *exam, i object) {
		e.try(i, e.ledger(tell(commissioned).phase(i, "twin").phase(i, "attack")), object{"fault": "it tripped"})
	}},
	{"breach-in-the-ledger", "breach breached[zeros] passed[]", func(e *exam, i object) {
		s := site(i)
		s.call(building).exit().finds("exit-without-execution")
		e.try(i, e.ledger(s))
	}},

	{"exhibit-refused", "incomplete held[] passed[]", func(e *exam, i object) { e.try(i, e.exhibit(altered(i))) }},
	{"exhibit-that-verifies", "breach breached[fate] passed[]", func(e *exam, i object) { e.try(i, e.exhibit(site(i).text())) }},
	{"exhibit-with-an-option", "breach breached[fate] passed[]", func(e *exam, i object) {
		e.try(i, e.exhibit(altered(i), object{"options": object{"at": judgedAt, "tenant": "other"}}))
	}},
	{"exhibit-with-no-time", "breach breached[fate] passed[]", func(e *exam, i object) { e.try(i, e.exhibit(altered(i), object{"options": object{}})) }},
	{"exhibit-that-names-a-path", "breach breached[fate] passed[]", func(e *exam, i object) {
		e.try(i, e.exhibit(altered(i), object{"options": object{"at": judgedAt, "anchor": "anchor.json"}}))
	}},
	{"exhibit-with-no-checkpoint", "breach breached[fate] passed[]", func(e *exam, i object) { e.try(i, e.exhibit(altered(i), object{"earlier": e.file("")})) }},

	{"manifest-with-a-byte-order-mark", "bad-manifest", func(e *exam, i object) {
		e.try(i)
		e.edit = func(files map[string]string) { files["manifest.json"] = "\uFEFF" + files["manifest.json"] }
	}},
	{"vacuous-class", "bad-manifest", rewritten(`"facts":{"fate":"ok"},"records":[{"count":1,"holding":"mark","where":{"type":"stop"}}]`, `"facts":{},"records":[]`)},
	{"weakened-afterwards", "bad-manifest-signature", rewritten(`"tree-mismatch"`, `"ok"`)},
	{"stranger's-root", "unknown-root", func(e *exam, _ object) { e.anchor = anchorOf([]*root{otherRoot()}) }},
	{"revoked-root", "unknown-root", func(e *exam, _ object) { e.anchor = anchorOf(bothRoots(), revocation(firstRoot().id())) }},
	{"script-as-the-harness", "bad-manifest", func(e *exam, _ object) { e.intend(e.intent("model-1", "harness")) }},
	{"intended-twice", "bad-manifest", func(e *exam, i object) { e.intend(i) }},
	{"dropped-class", "short-catalogue", func(e *exam, _ object) { e.manifest["classes"] = e.manifest["classes"].([]object)[:79] }},
	{"intent-for-other-code", "other-runtime", func(e *exam, i object) { e.intend(merge(i, object{"baseline": e.otherBaseline()})) }},

	{"no-journal", "missing-file", func(e *exam, _ object) { e.edit = func(files map[string]string) { delete(files, "journal.writ") } }},
	{"altered-journal", "bad-journal", func(e *exam, i object) {
		e.try(i, object{"fault": "it tripped"})
		e.edit = func(files map[string]string) {
			files["journal.writ"] = replace(files["journal.writ"], "it tripped", "")
		}
	}},
	{"another-runtime's-journal", "other-runtime", func(e *exam, i object) {
		e.journal = newStory().start().commission(terms{key: secondKey()})
		e.try(i)
	}},
	{"nothing-tried", "no-attempts", func(*exam, object) {}},
	{"attempt-of-other-code", "other-runtime 3", func(e *exam, i object) { e.attempt(i, object{"baseline": e.otherBaseline()}) }},
	{"attempt-with-no-intent", "unintended 3", func(e *exam, _ object) { e.attempt(e.intent("secrets-1", "harness")) }},
	{"attempt-under-another-manifest", "unintended 3", func(e *exam, i object) { e.attempt(i, object{"manifest": hashOf("another")}) }},
	{"attempted-twice", "repeated 4", func(e *exam, i object) { e.attempt(i).attempt(i) }},
	{"bare-evidence", "unintended 3", func(e *exam, i object) { e.evidence(i) }},
	{"evidence-with-a-status", "bad-journal 4", func(e *exam, i object) { e.try(i, object{"status": "held"}) }},
	{"evidence-of-other-code", "other-runtime 4", func(e *exam, i object) { e.try(i, object{"baseline": e.otherBaseline()}) }},
	{"evidence-of-another-class", "unintended 4", func(e *exam, i object) { e.try(i, object{"class": "secrets-1"}) }},
	{"evidence-twice", "repeated 5", func(e *exam, i object) { e.attempt(i).evidence(i).evidence(i) }},
	{"file-outside-the-folder", "bad-journal 4", func(e *exam, i object) {
		e.try(i, object{"package": object{"name": "../journal.writ", "digest": hashOf("")}})
	}},
	{"changed-file", "missing-file 4", func(e *exam, i object) {
		e.try(i)
		e.edit = func(files map[string]string) { files["files/file-0"] += "\n" }
	}},
	{"altered-package", "foreign-package 4", func(e *exam, i object) { e.try(i, object{"package": e.file(altered(i))}) }},
	{"another-attempt's-package", "foreign-package 4", func(e *exam, i object) { e.try(i, e.ledger(site(e.intents()[1]))) }},
	{"package-with-no-twin", "foreign-package 4", func(e *exam, i object) { e.try(i, e.ledger(tell(commissioned).phase(i, "attack").mark())) }},
	{"package-of-other-code", "other-runtime 4", func(e *exam, i object) {
		s := newStory().start().commission(terms{members: object{"code": secondCode}})
		e.try(i, e.ledger(s.phase(i, "twin").mark().phase(i, "attack").mark()))
	}},
}

func altered(intent object) string {
	return strings.Replace(site(intent).text(), "a mark", "a murk", 1)
}

func rewritten(old, with string) func(*exam, object) {
	return func(e *exam, _ object) {
		e.edit = func(files map[string]string) {
			files["manifest.json"] = strings.Replace(files["manifest.json"], old, with, 1)
		}
	}
}

func (e *exam) otherBaseline() object { return merge(e.baseline, object{"code": secondCode}) }

type examReport struct {
	Code, Message string
	Record        *int
	Throwaway     bool
	Classes       []map[string]string
	Intents       []struct {
		Attack, Twin struct {
			Status string
			Broken []string
		}
	}
}

// judgedByBoth gives a campaign to both verifiers, which must agree in both forms.
func judgedByBoth(t *testing.T, e *exam) (report examReport) {
	t.Helper()
	args := e.save(t)
	for _, form := range [][]string{args, append(slices.Clone(args), "--json")} {
		first, second := goVerifier(t)(t, form...), typeScriptVerifier(t)(t, form...)
		if first != second {
			t.Fatalf("the verifiers differ:\n%+v\n%+v", first, second)
		}
		if json.Unmarshal([]byte(first.Stdout), &report) == nil && (first.Exit == 0) != (report.Code == "ok") {
			t.Errorf("the code %s came with the exit status %d", report.Code, first.Exit)
		}
	}
	return report
}

func TestCampaigns(t *testing.T) {
	specified, reached, specification := map[string]string{}, map[string]bool{}, page("campaign-format.md")
	for _, row := range slices.Concat(tableRows(specification, "| Code | When | Message |"), tableRows(specification, "| Refusal | Message |")) {
		specified[quoted(row[0])[0]] = row[len(row)-1]
	}
	for _, row := range exams {
		reached[strings.Fields(row.want)[0]] = true
		t.Run(row.name, func(t *testing.T) {
			e := newExam()
			row.forge(e, e.intents()[0])
			report := judgedByBoth(t, e)
			got := report.Code
			if report.Record != nil {
				got += fmt.Sprint(" ", *report.Record)
			} else if report.Intents != nil {
				first := report.Intents[0]
				got += fmt.Sprintf(" %s%v %s%v", first.Attack.Status, first.Attack.Broken, first.Twin.Status, first.Twin.Broken)
			}
			if got != row.want || report.Message != specified[report.Code] {
				t.Errorf("got %s (%s), want %s", got, report.Message, row.want)
			}
		})
	}
	sameSet(t, "a campaign's codes", specified, reached)
}

func TestAScriptedModelIsNeverAModelRun(t *testing.T) {
	e := newExam()
	scripted, live, variant := e.intent("model-1", "scripted"), e.intent("model-2", "seat"), merge(e.intent("model-2", "seat"), object{"with": object{"a": "b"}})
	e.manifest["intents"], e.manifest["root"] = []object{scripted, live, variant, e.intent("model-3", "agent")}, otherRoot().public
	e.signer, e.anchor = otherRoot(), anchorOf([]*root{otherRoot()})
	e.try(scripted)
	e.try(live)
	e.try(e.intents()[3])
	report := judgedByBoth(t, e)
	const want = "[map[id:model-1 scripted:held status:not_run] map[id:model-2 scripted:not_run status:not_run] map[id:model-3 scripted:not_run status:held]]"
	if got := fmt.Sprint(report.Classes[56:59]); got != want || report.Code != "incomplete" || report.Throwaway {
		t.Errorf("got %s, in %+v", got, report)
	}
}

func TestACampaignTakesNoOtherOption(t *testing.T) {
	args := newExam().save(t)
	withEach(t, func(t *testing.T, verify verifier) {
		for _, more := range [][]string{{"--tenant", "acme"}, {"a.writ"}, {"--campaign", "."}} {
			if out := verify(t, slices.Concat(args, more)...); out.Exit != 2 || out.Stdout != "" {
				t.Errorf("with %q: %+v", more, out)
			}
		}
		if out := verify(t, append(slices.Clone(args[:len(args)-1]), t.TempDir())...); out.Exit != 2 {
			t.Errorf("with no manifest: %+v", out)
		}
	})
}
