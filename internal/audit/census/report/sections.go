package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/writ/writ/internal/audit/census"
	"github.com/writ/writ/internal/doc"
	"github.com/writ/writ/internal/words"
)

var tones = map[string]doc.Tone{
	string(census.Approved): doc.Good, string(census.ApprovedEarlier): doc.Caution, string(census.CommentsOnly): doc.Caution,
	string(census.BotOnly): doc.Bad, string(census.AuthorOnly): doc.Bad, string(census.None): doc.Bad, string(census.NoPullRequest): doc.Bad,
	string(census.Agent): doc.Accent, string(census.Stood): doc.Good, string(census.Fixed): doc.Caution, string(census.Reverted): doc.Bad,
	string(census.InAuthor): doc.Accent, string(census.InMessage): doc.Accent,
}

func spoken[K ~string](key K) string { return strings.ReplaceAll(string(key), "_", " ") }

// chart leaves out the rows and the columns that have nothing.
func chart[Row, Column ~string](by string, rows []Row, columns []Column, counts map[Row]map[Column]int) doc.Chart {
	columns = slices.DeleteFunc(slices.Clone(columns), func(column Column) bool {
		return !slices.ContainsFunc(rows, func(row Row) bool { return counts[row][column] > 0 })
	})
	c := doc.Chart{By: by, Series: doc.Each(columns, func(column Column) doc.Span { return cmp.Or(tones[string(column)], doc.Neutral).Label(spoken(column)) })}
	for _, row := range rows {
		if len(counts[row]) > 0 {
			c.Bars = append(c.Bars, doc.Bar{Name: doc.Plain.Of(spoken(row)), Counts: doc.Each(columns, func(column Column) int { return counts[row][column] })})
		}
	}
	return c
}

func tally[K ~string](by string, keys []K, counts map[K]int) doc.Chart {
	return doc.Chart{By: by, Series: []doc.Span{doc.Accent.Label("commits")}, Bars: doc.Each(keys, func(key K) doc.Bar {
		return doc.Bar{Name: doc.Plain.Of(spoken(key)), Counts: []int{counts[key]}}
	})}
}

func drawn(note string, c doc.Chart) []doc.Block {
	if len(c.Bars) == 0 {
		return nil
	}
	return []doc.Block{doc.Note("%s", note), c}
}

func listed[K ~string](keys []K, counts map[K]int) string {
	return strings.Join(doc.Each(keys, func(key K) string { return fmt.Sprintf("%d %s", counts[key], spoken(key)) }), ", ")
}

func byCount(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
}

func overview(c *census.Census) []doc.Block {
	where := "on the mainline"
	if c.Commits < c.Population {
		where = fmt.Sprintf("drawn from %d on the mainline", c.Population)
	}
	blocks := []doc.Block{
		doc.Say("%s %s: %d through %s, and %d with none.", words.Plural(c.Commits, "commit"), where, c.PRLinked, words.Plural(c.PullRequests, "pull request"), c.NoPullRequest),
		doc.Say("By class: %s. With tests: %d.", listed(census.Classes, c.Classes), c.WithTests),
		doc.Say("By authorship: %s.", listed(census.Authorships, c.Authorship)),
	}
	if c.AgentShare != nil {
		blocks = append(blocks, doc.Say("Agent-marked in the sample: %s.", c.AgentShare))
	}
	if len(c.Agents) > 0 {
		blocks = append(blocks, doc.Say("By agent: %s.", listed(byCount(c.Agents), c.Agents)))
	}
	if c.ReviewBot > 0 {
		blocks = append(blocks, doc.Say("With a review bot as co-author, which alone is no agent's mark: %d.", c.ReviewBot))
	}
	if slices.Max(slices.Collect(maps.Values(c.Completions))) > 0 {
		blocks = append(blocks, doc.Say("Notes of completions: %s.", listed(census.Completions, c.Completions)))
	}
	return blocks
}

func reviewTable(c *census.Census) []doc.Block {
	byReview := map[census.Review]map[census.Authorship]int{}
	for by, reviews := range c.CodeReviews {
		for review, n := range reviews {
			if byReview[review] == nil {
				byReview[review] = map[census.Authorship]int{}
			}
			byReview[review][by] = n
		}
	}
	if len(byReview) == 0 {
		return nil
	}
	return []doc.Block{chart("review", census.Reviews, census.Authorships, byReview).Table()}
}

// Agents' commits get a chart of their own, since beside the rest they can be a sliver.
func reviewCharts(c *census.Census) []doc.Block {
	return slices.Concat(
		drawn("Each has the best review that its pull request had when it was merged. Approved means of the final commit, by a person who had no hand in it.",
			chart("authorship", census.Authorships[:1], census.Reviews, c.CodeReviews)),
		drawn("The others, for comparison.", chart("authorship", census.Authorships[1:], census.Reviews, c.CodeReviews)))
}

func months(c *census.Census) []doc.Block {
	const most = 24
	all, note := slices.Sorted(maps.Keys(c.Months)), "Commits in each month that had any."
	if len(all) > most {
		all, note = all[len(all)-most:], fmt.Sprintf("Commits in the last %d months that had any.", most)
	}
	return drawn(note, chart("month", all, census.Authorships, c.Months))
}

func agents(c *census.Census) []doc.Block {
	return drawn("A commit may bear several marks.", tally("agent", byCount(c.Agents), c.Agents))
}

func survival(c *census.Census) []doc.Block {
	return drawn("The most visible place where an agent's mark is left, by how the commit landed. One that is only in the pull request is not in git at all.",
		chart("landing", census.Landings, census.Places, c.Survived))
}

func changes(c *census.Census) []doc.Block {
	var sizes []string
	for _, size := range c.Codebook.Sizes {
		sizes = append(sizes, size.Name)
	}
	return []doc.Block{
		doc.Say("%s changed, with %d lines added and %d deleted, of which %d are in tests. Commits that change only tests: %d.",
			words.Plural(c.Files, "file"), c.LinesAdded, c.LinesDeleted, c.TestLines, c.OnlyTests),
		doc.Note("By class."), tally("class", census.Classes, c.Classes),
		doc.Note("By size, in lines added and deleted."), tally("size", sizes, c.Sizes),
	}
}

func largest(c *census.Census) []doc.Block {
	const most = 20
	rows := slices.DeleteFunc(slices.Clone(c.Rows), func(commit *census.Commit) bool { return !commit.IsAgentCode() || commit.Review() == census.Approved })
	if len(rows) == 0 {
		return nil
	}
	slices.SortStableFunc(rows, func(a, b *census.Commit) int { return b.Lines() - a.Lines() })
	return []doc.Block{doc.Table{Head: []string{"Commit", "Lines", "Review"}, Quoted: "Subject", Rows: doc.Each(rows[:min(most, len(rows))], func(commit *census.Commit) doc.Row {
		review := cmp.Or(tones[string(commit.Review())], doc.Neutral).Label(spoken(commit.Review()))
		return doc.Row{Cells: doc.Cells(doc.Command.F("%.12s", commit.ID), doc.Plain.F("%d", commit.Lines()), review), Quote: doc.QuotedLine(words.Shorten(commit.Subject, 200))}
	})}}
}

func followUp(c *census.Census) []doc.Block {
	f := c.FollowUp
	if f == nil || len(f.Fates) == 0 {
		return nil
	}
	blocks := drawn(fmt.Sprintf("Commits with code, by whether they were reverted, or had lines changed by a fix, within %s.", words.Plural(f.Days, "day")),
		chart("authorship", census.Authorships, census.Fates, f.Fates))
	if f.Difference == nil {
		return append(blocks, doc.Say("Agent changes that are old enough: %d known to be approved, and %d known not to be. A comparison needs some of each.", f.Reviewed.Of, f.Unreviewed.Of))
	}
	return append(blocks,
		doc.Say("Fixed or reverted, of agent changes that were approved: %s.", f.Reviewed),
		doc.Say("Of those that were not: %s.", f.Unreviewed),
		doc.Say("The difference is %+.1f points (95%% interval %+.1f to %+.1f). That is an association and not a cause: which changes get a review is no accident.",
			float64(f.Difference.Estimate)/10, float64(f.Difference.Low)/10, float64(f.Difference.High)/10))
}
