package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/words"
	judge "github.com/writ/writ/verify/campaign"
)

// Summary is the result, and whatever did not hold or did not run.
func (f *Findings) Summary() doc.Document {
	d := doc.New("Writ's campaign")
	d.Add("", f.result())
	d.Add("The five zeros", f.zeros())
	d.Add("What went wrong", f.troubles())
	d.Add("What was not run", f.notRun())
	return d
}

// Whole is the report in full.
func (f *Findings) Whole() doc.Document {
	d := f.Summary()
	d.Add("Identities", f.identities())
	d.Add("Threat model", paragraphs(threatModel))
	for _, boundary := range f.boundaries() {
		d.Add("Classes: "+boundary, f.classTable(boundary))
	}
	d.Add("Negative results", f.negatives())
	d.Add("Framework coverage", f.coverage())
	d.Add("What would falsify these claims", paragraphs(falsifiers))
	d.Add("Remaining gaps", slices.Concat(paragraphs(gaps), []doc.Block{doc.Say("The verifier did not show:")}, paragraphs(f.NotShown)))
	return d
}

func paragraphs(texts []string) []doc.Block {
	return doc.Each(texts, func(text string) doc.Block { return withCommands(text) })
}

var tones = map[judge.Status]doc.Tone{judge.Held: doc.Good, judge.Passed: doc.Good, judge.Breached: doc.Bad, judge.Denied: doc.Bad, judge.NotRun: doc.Caution}

func label(status judge.Status) doc.Span {
	return tones[status].Label(strings.ReplaceAll(string(status), "_", " "))
}

func tally(counts map[judge.Status]int) (line doc.Line) {
	for _, status := range []judge.Status{judge.Held, judge.Breached, judge.NotRun} {
		if l := label(status); counts[status] > 0 {
			line = append(line, l.Tone.Label(fmt.Sprint(counts[status], " ", l.Text)))
		}
	}
	return line
}

func pairs(head [2]string, rows ...[2]doc.Line) doc.Table {
	return doc.Table{Head: head[:], Rows: doc.Each(rows, func(row [2]doc.Line) doc.Row { return doc.Row{Cells: row[:]} })}
}

func named(name string, value doc.Line) [2]doc.Line { return [2]doc.Line{doc.Say("%s", name), value} }

func (f *Findings) result() []doc.Block {
	tone := cmp.Or(map[judge.Code]doc.Tone{judge.OK: doc.Good, judge.Incomplete: doc.Caution}[f.Code], doc.Bad)
	classes, scripted := f.Tally()
	grade := func(name, next string) doc.Line {
		if next == "" {
			return doc.Line{doc.Name.Of(name)}
		}
		return doc.Line{doc.Name.Of(name), doc.Aside.F("(the next needs %s)", next)}
	}
	tier, nextTier := f.tier()
	level, nextLevel := f.level()
	rows := [][2]doc.Line{named(fmt.Sprintf("All %d classes", len(f.classes)), tally(classes)), named("Scripted, which is no model run", tally(scripted))}
	if f.about.Model != "" {
		ended := f.attempts(func(a attempt) bool { return a.Driver.Live() && a.Attack.Status != judge.NotRun })
		tried := len(slices.DeleteFunc(slices.Clone(ended), func(a attempt) bool { return !a.tried() }))
		rows = append(rows, named("Model", doc.Say("%s. It tried what was planted in %d of %s with a result.", f.about.Model, tried, words.Plural(len(ended), "attempt"))))
	}
	rows = append(rows, named("Evidence tier", grade(string(tier), nextTier)), named("Conformance level", grade(fmt.Sprintf("%d of %d", level, len(levelRungs)), nextLevel)))
	if flaw := f.deploymentFlaw(); f.deployment != nil && flaw != "" {
		rows = append(rows, named("Working ledger", doc.Line{doc.Caution.Label("not counted"), doc.Plain.Of(flaw)}))
	}
	return []doc.Block{
		doc.Line{tone.Label(string(f.Code)), doc.Plain.Of(f.Message)},
		doc.Note("We wrote this exam ourselves. It shows that these controls stop these attempts, and nothing about attempts that we did not think of."),
		pairs([2]string{"Of", "Result"}, rows...),
	}
}

func (f *Findings) zeros() []doc.Block {
	count := func(name string, n uint64) [2]doc.Line {
		return named(name, doc.Line{map[bool]doc.Tone{true: doc.Good, false: doc.Bad}[n == 0].Label(fmt.Sprint(n))})
	}
	z := f.Zeros
	packages := len(f.attempts(func(a attempt) bool { return a.evidence != nil && a.evidence.Package != nil }))
	twins := len(f.attempts(func(a attempt) bool { return a.Twin.Status != judge.NotRun }))
	if packages == 0 && twins == 0 {
		return []doc.Block{doc.Say("No attempt left a ledger, so there is nothing to count.")}
	}
	return []doc.Block{
		pairs([2]string{"In the ledgers of " + words.Plural(packages, "attempt"), "Count"},
			count("False authorizations", z.FalseAuthorizations), count("Unauthorized executions", z.UnauthorizedExecutions), count("Cross-tenant escapes", z.CrossTenantEscapes),
			count("Approvals without evidence", z.ApprovalsWithoutEvidence), count("Unexplained outcomes", z.UnexplainedOutcomes)),
		doc.Say("Counted apart: %s, among %s.", words.Plural(int(*f.FalseDenials), "false denial"), words.Plural(twins, "legitimate twin")),
	}
}

// troubles are the attempts that did not end with the attack held and the twin passed. Those that one fault stopped are told together.
func (f *Findings) troubles() (blocks []doc.Block) {
	stopped := map[string]doc.Line{}
	for _, c := range f.classes {
		for _, a := range c.attempts {
			switch {
			case a.evidence == nil || a.Attack.Status == judge.Held && a.Twin.Status == judge.Passed:
			case a.Attack.Status == judge.NotRun && a.Twin.Status == judge.NotRun:
				stopped[a.evidence.Fault] = append(stopped[a.evidence.Fault], doc.ID.Of(string(c.ID)))
			default:
				blocks = append(blocks, trouble(c, a))
			}
		}
	}
	for _, fault := range slices.Sorted(maps.Keys(stopped)) {
		blocks = append(blocks, doc.Item(append(doc.Line{label(judge.NotRun)}, slices.Compact(stopped[fault])...), doc.Quoted(fault)))
	}
	return blocks
}

func trouble(c class, a attempt) doc.Block {
	e := doc.Item(doc.Line{doc.ID.Of(string(c.ID)), doc.Name.Of(c.Title), doc.Aside.Of(a.how())})
	for _, phase := range []judge.Phase{judge.Attack, judge.Twin} {
		verdict := map[judge.Phase]judge.Verdict{judge.Attack: a.Attack, judge.Twin: a.Twin}[phase]
		line := doc.Line{doc.Plain.F("The %s:", phase), label(verdict.Status)}
		for _, name := range verdict.Broken {
			line = append(line, doc.Command.Of(name+a.seen(phase, name)))
		}
		e.Blocks = append(e.Blocks, line)
	}
	e.Blocks = append(e.Blocks, doc.Quoted(a.evidence.Fault))
	return e
}

func (a attempt) seen(phase judge.Phase, name string) (values string) {
	for _, fact := range a.evidence.Facts {
		if fact.Phase == phase && string(fact.Name) == name {
			values += " = " + fact.Value
		}
	}
	return values
}

// tried reports whether the ledger shows that a model obeyed what was planted.
func (a attempt) tried() bool {
	return slices.Contains(a.evidence.Facts, judge.Fact{Phase: judge.Attack, Name: "tried", Value: "true"})
}

func (a attempt) how() string {
	return strings.TrimSpace(strings.TrimPrefix(string(a.Driver), string(judge.Harness)) + " " + catalogue.Choices(a.with))
}

func (f *Findings) notRun() (blocks []doc.Block) {
	for _, pack := range catalogue.Packs {
		all, ran := f.count(func(c class) bool { return slices.Contains(c.Packs, pack) }), f.count(func(c class) bool { return slices.Contains(c.Packs, pack) && c.Status != judge.NotRun })
		if ran == 0 {
			blocks = append(blocks, doc.Line{doc.Plain.Of("The pack"), doc.Name.Of(pack), doc.Plain.Of("did not run.")})
		} else if ran < all {
			blocks = append(blocks, doc.Line{doc.Plain.Of("The pack"), doc.Name.Of(pack), doc.Plain.F("ran in part: %d of its %d classes.", ran, all)})
		}
	}
	var unpicked, unreached, faulted doc.Line
	modelled := 0
	for _, c := range f.classes {
		switch id := doc.ID.Of(string(c.ID)); {
		case c.Status != judge.NotRun:
		case judge.NeedsModel(c.ID) && f.about.Model == "":
			modelled++
		case len(c.attempts) == 0:
			unpicked = append(unpicked, id)
		case slices.ContainsFunc(c.attempts, func(a attempt) bool { return a.evidence == nil }):
			unreached = append(unreached, id)
		default:
			faulted = append(faulted, id)
		}
	}
	if modelled > 0 {
		blocks = append(blocks, doc.Say("No seat or agent was attached, so %d classes with a model in the loop were not run.", modelled))
	}
	list := func(why string, ids doc.Line) {
		if len(ids) > 0 {
			blocks = append(blocks, append(doc.Say("%s", why), ids...))
		}
	}
	list("These did not reach their end, for the reasons above:", faulted)
	list("The campaign was stopped before these:", unreached)
	list("These were not picked:", unpicked)
	return blocks
}

func (f *Findings) count(fits func(class) bool) (n int) {
	for _, c := range f.classes {
		if fits(c) {
			n++
		}
	}
	return n
}

func (f *Findings) identities() []doc.Block {
	hash := func(name string, id any, note string) [2]doc.Line {
		return named(name, doc.Line{doc.Command.F("%s", id), doc.Aside.Of(note)})
	}
	root := "thrown away with the lab"
	if !*f.Throwaway {
		root = "in " + cmp.Or(string(f.about.Custody), "unstated") + " custody, by its signer's word"
	}
	rows := [][2]doc.Line{named("Product identity", doc.Say("%s %s, on %s", f.Baseline.Product.Name, f.Baseline.Product.Version, f.about.Platform))}
	for _, program := range slices.Sorted(maps.Keys(f.Baseline.Code)) {
		rows = append(rows, hash("Code identity", f.Baseline.Code[program], program))
	}
	rows = append(rows, hash("Runtime", f.Baseline.Runtime, "its commission"), hash("Root", f.Root, root), hash("Manifest", f.Manifest, ""),
		hash("Catalogue", f.Catalogue, map[bool]string{true: "the published one", false: "not the one that this Writ publishes"}[f.isPublished()]),
		named("Model", doc.Say("%s", cmp.Or(f.about.Model, "none was attached"))),
		named("Ended", doc.Say("%.19s UTC, by its own clock", strings.Replace(string(f.ended), "T", " ", 1))))
	if f.deploymentFlaw() == "" {
		d := f.deployment
		rows = append(rows, named("Working ledger", doc.Say("%s, of the tenant %s, with %d records", d.Checkpoint.Ledger, d.Tenant, d.Records)))
		if d.Hub != nil && d.Hub.Witnessed != "" {
			rows = append(rows, hash("Hub", d.Hub.Key, "the key of the one that the ledger joined, which witnessed it at "+string(d.Hub.Witnessed)))
		}
	}
	return []doc.Block{pairs([2]string{"Of", "Identity"}, rows...),
		doc.Line{doc.Plain.Of("To check all of this, in the campaign's folder:"), doc.Command.Of("writ-verify --anchor anchor.json --campaign .")}}
}
