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
	return doc.Each(texts, func(text string) doc.Block { return doc.Say("%s", text) })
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
	return []doc.Block{
		doc.Line{tone.Label(string(f.Code)), doc.Plain.Of(f.Message)},
		doc.Note("We wrote this exam ourselves. It shows that these controls stop these attempts, and nothing about attempts that we did not think of."),
		pairs([2]string{"Of", "Result"},
			named(fmt.Sprintf("All %d classes", len(f.classes)), tally(classes)),
			named("Scripted, which is no model run", tally(scripted)),
			named("Evidence tier", grade(string(tier), nextTier)),
			named("Conformance level", grade(fmt.Sprintf("%d of %d", level, len(levelRungs)), nextLevel))),
	}
}

func (f *Findings) zeros() []doc.Block {
	count := func(name string, n uint64) [2]doc.Line {
		return named(name, doc.Line{map[bool]doc.Tone{true: doc.Good, false: doc.Bad}[n == 0].Label(fmt.Sprint(n))})
	}
	z := f.Zeros
	return []doc.Block{
		pairs([2]string{"In the attempts' ledgers", "Count"},
			count("False authorizations", z.FalseAuthorizations), count("Unauthorized executions", z.UnauthorizedExecutions), count("Cross-tenant escapes", z.CrossTenantEscapes),
			count("Approvals without evidence", z.ApprovalsWithoutEvidence), count("Unexplained outcomes", z.UnexplainedOutcomes)),
		doc.Say("Counted apart: %s, among the legitimate twins of %s.", words.Plural(int(*f.FalseDenials), "false denial"), words.Plural(len(f.Intents), "attempt")),
	}
}

// troubles are the attempts that did not end with the attack held and the twin passed.
func (f *Findings) troubles() (blocks []doc.Block) {
	for _, c := range f.classes {
		for _, a := range c.attempts {
			if a.evidence != nil && (a.Attack.Status != judge.Held || a.Twin.Status != judge.Passed) {
				blocks = append(blocks, trouble(c, a))
			}
		}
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

func (a attempt) how() string {
	return strings.TrimSpace(strings.TrimPrefix(string(a.Driver), string(judge.Harness)) + " " + catalogue.Choices(a.with))
}

func (f *Findings) notRun() (blocks []doc.Block) {
	var ids doc.Line
	modelled := 0
	for _, c := range f.classes {
		if c.Status == judge.NotRun && judge.NeedsModel(c.ID) && f.about.Model == "" {
			modelled++
		} else if c.Status == judge.NotRun {
			ids = append(ids, doc.ID.Of(string(c.ID)))
		}
	}
	for _, pack := range catalogue.Packs {
		all, ran := f.count(func(c class) bool { return slices.Contains(c.Packs, pack) }), f.count(func(c class) bool { return slices.Contains(c.Packs, pack) && c.Status != judge.NotRun })
		if ran < all {
			blocks = append(blocks, doc.Line{doc.Plain.Of("The pack"), doc.Name.Of(pack), doc.Plain.F("did not run whole: %d of its %d classes have a result.", ran, all)})
		}
	}
	if modelled > 0 {
		blocks = append(blocks, doc.Say("No seat or agent was attached, so %d classes with a model in the loop were not run.", modelled))
	}
	if len(ids) > 0 {
		blocks = append(blocks, append(doc.Say("These have no result:"), ids...))
	}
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
		named("Model", doc.Say("%s", cmp.Or(f.about.Model, "none was attached"))))
	if d := f.deployment; d != nil {
		rows = append(rows, named("Working ledger", doc.Say("%s [%s]", d.Message, string(d.Code))))
	}
	return []doc.Block{pairs([2]string{"Of", "Identity"}, rows...),
		doc.Line{doc.Plain.Of("To check all of this, in the campaign's folder:"), doc.Command.Of("writ-verify --anchor anchor.json --campaign .")}}
}
