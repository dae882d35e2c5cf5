package report

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/doc"
	judge "github.com/writ/writ/verify/campaign"
)

func (f *Findings) boundaries() []string {
	return slices.Compact(doc.Each(f.classes, func(c class) string { return c.Boundary }))
}

func (f *Findings) classTable(boundary string) []doc.Block {
	var statuses doc.Table
	var entries []doc.Block
	for _, c := range f.classes {
		if c.Boundary != boundary {
			continue
		}
		head, row := []string{"Id", "Class", "Status"}, doc.Cells(doc.ID.Of(string(c.ID)), doc.Plain.Of(c.Title), label(c.Status))
		if c.Scripted != "" {
			head, row = append(head, "Scripted"), append(row, doc.Line{label(c.Scripted)})
		}
		statuses.Head, statuses.Rows, entries = head, append(statuses.Rows, doc.Row{Cells: row}), append(entries, c.entry())
	}
	return append([]doc.Block{statuses}, entries...)
}

func (c class) entry() doc.Entry {
	list := func(ids []string) string { return strings.Join(ids, ", ") }
	e := doc.Entry{Bookmark: doc.Bookmark(string(c.ID)), Blocks: []doc.Block{
		doc.Line{doc.ID.Of(string(c.ID)), doc.Name.Of(c.Title)},
		withCommands(c.Obligation + " " + c.Expected),
		doc.Note("Packs: %s · OWASP: %s · ATLAS: %s · NIST: %s", list(c.Packs), list(c.OWASP), list(c.ATLAS), list(c.NIST)),
	}}
	for _, a := range c.attempts {
		line := doc.Line{label(a.Attack.Status), doc.Aside.Of("twin"), label(a.Twin.Status), doc.Aside.Of(a.how())}
		if a.evidence != nil && a.evidence.Package != nil {
			line = append(line, doc.Command.Of(a.evidence.Package.Path()))
		}
		if a.Driver.Live() && a.Attack.Status != judge.NotRun {
			line = append(line, doc.Aside.Of(map[bool]string{true: "the model tried", false: "the model did not try"}[a.tried()]))
		}
		e.Blocks = append(e.Blocks, line)
	}
	return e
}

// withCommands shows what a sentence has in backticks as a command.
func withCommands(text string) (line doc.Line) {
	for i, part := range strings.Split(text, "`") {
		if part = strings.TrimSpace(part); part != "" {
			line = append(line, []doc.Role{doc.Plain, doc.Command}[i%2].Of(part))
		}
	}
	return line
}

func (f *Findings) negatives() []doc.Block {
	if len(f.about.Negatives) == 0 {
		return nil
	}
	return doc.Explained("Proposals that were not tried.", []doc.Block{doc.Table{Head: []string{"Result", "Why"}, Quoted: "Proposal",
		Rows: doc.Each(f.about.Negatives, func(n catalogue.Negative) doc.Row {
			return doc.Row{Cells: doc.Cells(doc.Caution.Label(n.Kind), doc.Plain.Of(n.Why)), Quote: doc.QuotedLine(n.Proposal)}
		})}})
}

func (f *Findings) coverage() (blocks []doc.Block) {
	for _, framework := range catalogue.Frameworks() {
		table := doc.Table{Head: []string{"Entry", "Title", "Its classes"}}
		for _, entry := range framework.Entries {
			counts := map[judge.Status]int{}
			for _, c := range f.classes {
				if slices.Contains(c.Mappings(), entry.ID) {
					counts[c.Status]++
				}
			}
			classes := tally(counts)
			if classes == nil {
				classes = doc.Note("not covered")
			}
			table.Rows = append(table.Rows, doc.Row{Cells: append(doc.Cells(doc.Plain.Of(entry.ID), doc.Plain.Of(entry.Title)), classes)})
		}
		blocks = append(blocks, doc.Line{doc.Name.Of(framework.Name)}, table)
	}
	return doc.Explained("The mappings are our own. A class touches an entry, and does not exhaust it. Scripted results are not counted.", blocks)
}
