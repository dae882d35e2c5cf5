// Package report writes a census up: for a terminal, as a page, and as a dataset.
package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/census"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/host/durable"
	"github.com/writ/writ/internal/words"
)

// Page is the name of the whole report in a saved census.
const Page = "report.html"

// Save writes a census's four files into a folder.
func Save(folder string, c *census.Census) error {
	summary, err := json.Marshal(c.Summary, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return cmp.Or(
		durable.Write(filepath.Join(folder, "commits.csv"), 0o644, func(w io.Writer) error { return Dataset(w, c) }),
		durable.WriteFile(filepath.Join(folder, "census.json"), append(summary, '\n'), 0o644),
		durable.WriteFile(filepath.Join(folder, "codebook.yaml"), c.Codebook.Source, 0o644),
		durable.WriteFile(filepath.Join(folder, Page), []byte(Whole(c).HTML()), 0o644),
	)
}

// Summary is the answer, and the little that is needed to read it.
func Summary(c *census.Census) doc.Document {
	d := opening(c)
	d.Add("Commits", overview(c))
	d.Add("Review of commits with code", reviewTable(c))
	d.Add("What became of them", followUp(c))
	return d
}

// Whole is the report.
func Whole(c *census.Census) doc.Document {
	d := opening(c)
	d.Add("Commits", overview(c))
	d.Add("Review of commits with code", reviewCharts(c))
	d.Add("Over time", months(c))
	d.Add("Agents", agents(c))
	d.Add("Whose identity survived the merge", survival(c))
	d.Add("What the commits change", changes(c))
	d.Add("The largest agent-marked changes not known to be approved", largest(c))
	d.Add("What became of them", followUp(c))
	d.Add("Method", method(c))
	return d
}

func opening(c *census.Census) doc.Document {
	title := fmt.Sprintf("Census of %s at %.12s", cmp.Or(c.Terms.Repository, "the repository"), c.Terms.Commit)
	d, blocks := doc.New(title), []doc.Block{answer(c), coverage(c), standing(c)}
	if n := c.Coverage.Strays; n > 0 {
		blocks = append(blocks, doc.Line{doc.Caution.Label("stray subjects"), doc.Plain.F(
			"GitHub lists no merged pull request for the number in the subject of %s, so those may have been reviewed elsewhere. If this is a fork, name its source with --repo.", words.Plural(n, "commit"))})
	}
	if c.Shallow {
		blocks = append(blocks, doc.Line{doc.Caution.Label("shallow clone"), doc.Plain.Of("Older commits are missing, and the oldest here seems to add every file. To count them all:"), doc.Command.Of("git fetch --unshallow")})
	}
	d.Add("", blocks)
	return d
}

func answer(c *census.Census) doc.Block {
	const what = "landed without an independent person's approval of the final commit"
	u := c.Unreviewed
	if u.Commits.Of == 0 && u.High != nil {
		return doc.Line{doc.Name.F("No commit with code in this sample of %d bears an agent's mark.", c.Commits), doc.Plain.F("That says nothing of how any others among the %d were reviewed: draw more.", c.Population)}
	} else if u.Commits.Of == 0 {
		return doc.Line{doc.Name.Of("No commit with code bears an agent's mark."), doc.Plain.Of("Marks can be switched off, so that does not show that people wrote them.")}
	}
	line := doc.Line{
		doc.Name.F("Of %s with code, %s %s.", words.Plural(u.Commits.Of, "agent-marked commit"), between(u.Commits), what),
		doc.Plain.F("Of the %s that they change, %s did.", words.Plural(u.Lines.Of, "line"), between(u.Lines)),
	}
	if direct := c.CodeReviews[census.Agent][census.NoPullRequest]; direct > 0 && !c.Coverage.Known {
		line = append(line, doc.Plain.F("Git shows no pull request for %d of the commits, as after a direct push or a rebase merge.", direct))
	}
	if u.Supposed > 0 {
		line = append(line, doc.Plain.F("That takes in %s, as which agent-marked pull requests that were not found could have landed.", words.Plural(u.Supposed, "unmarked commit")))
	}
	if u.High != nil {
		line = append(line, doc.Plain.F("That is in a sample of %d. In all %d, the share is %s to %s, with 95%% confidence.", c.Commits, c.Population, permille(*u.Low), permille(*u.High)))
	}
	return line
}

func between(b census.Bounds) string {
	if b.AtLeast == b.AtMost {
		return fmt.Sprintf("%d (%s)", b.AtMost, percent(b.AtMost, b.Of))
	}
	return fmt.Sprintf("between %d and %d", b.AtLeast, b.AtMost)
}

func permille(n int) string { return fmt.Sprintf("%.1f%%", float64(n)/10) }

// percent never rounds to none or to all.
func percent(count, total int) string {
	n := 1000 * count / max(total, 1)
	if n == 0 && count > 0 {
		return "under 0.1%"
	}
	return permille(n)
}

func coverage(c *census.Census) doc.Block {
	found := fmt.Sprintf("%d of the %s merged into %s are linked to commits (%s)",
		c.Coverage.Linked, words.Plural(c.Coverage.Merged, "pull request"), c.Terms.Branch, percent(c.Coverage.Linked, c.Coverage.Merged))
	switch {
	case c.Result == census.CoverageUnknown:
		return doc.Line{doc.Caution.Label(c.Result), doc.Plain.Of("GitHub was not asked, so coverage and reviews are unknown, and pull requests are only those that subjects name.")}
	case c.Result == census.MethodRejected:
		return doc.Line{doc.Bad.Label(c.Result), doc.Plain.F("Only %s, and the least acceptable is %d%%. Rely on no figure here but the bounds.", found, c.Terms.LeastCoverage)}
	case c.Coverage.Merged == 0:
		return doc.Line{doc.Good.Label(c.Result), doc.Plain.F("GitHub says that no pull request was merged into %s in this span.", c.Terms.Branch)}
	}
	return doc.Line{doc.Good.Label(c.Result), doc.Plain.F("%s. The least acceptable is %d%%.", found, c.Terms.LeastCoverage)}
}

func standing(c *census.Census) doc.Block {
	r := c.Registered
	if r == nil {
		return doc.Line{doc.Caution.Label(c.Standing), doc.Plain.Of("These terms were not fixed beforehand. To fix some:"), doc.Command.Of("writ census register")}
	}
	line := doc.Line{doc.Good.Label(c.Standing), doc.Plain.F("The terms were fixed at %s, in record %d of the ledger.", r.Time, r.Index)}
	if r.Others > 0 {
		line = append(line, doc.Plain.F("This commit also has %s, with other terms.", words.Plural(r.Others, "other registration")))
	}
	return line
}

func method(c *census.Census) []doc.Block {
	terms := doc.Table{Head: []string{"Term", "Value"}}
	for _, term := range [][2]string{
		{"Commit", c.Terms.Commit}, {"After", c.Terms.Since}, {"Repository", c.Terms.Repository}, {"Branch", c.Terms.Branch}, {"Codebook", c.Terms.CodebookHash[:32]},
	} {
		if term[1] != "" {
			terms.Rows = append(terms.Rows, doc.Row{Cells: doc.Cells(doc.Plain.Of(term[0]), doc.Command.Of(term[1]))})
		}
	}
	if c.Terms.Sample > 0 {
		terms.Rows = append(terms.Rows, doc.Row{Cells: doc.Cells(doc.Plain.Of("Sample"), doc.Plain.F("%d, with seed %d", c.Terms.Sample, c.Terms.Seed))})
	}
	return []doc.Block{
		terms,
		doc.Say("Each commit of the first-parent history is compared with its first parent. The rules are in codebook.yaml, and the commits in commits.csv."),
		doc.Say("A commit is an agent's if it, a commit that it merged or its pull request bears a mark. One mark counts for the whole change. Marks can be switched off or forged, so an unmarked commit is not known to be a person's."),
		doc.Say("Nothing is imputed. The lower bound takes every unknown review, and every pull request that was not found, for an approval. The upper bound takes none, and counts such a pull request if it bears a mark. An approval shows that someone pressed a button, and not what they read."),
	}
}
