package census

import (
	"errors"
	"slices"
	"time"

	"github.com/writ/writ/internal/evidence/rate"
)

// The results of a census.
const (
	Measured        = "measured"
	MethodRejected  = "method rejected"
	CoverageUnknown = "coverage unknown"
)

// A Summary is what the commits add up to. With a sample, each count but Population and Coverage is of the sample.
type Summary struct {
	Terms      Terms       `json:"terms"`
	Standing   string      `json:"standing"` // registered or exploratory
	Registered *Registered `json:"registration,omitzero"`
	Result     string      `json:"result"`
	Shallow    bool        `json:"shallow"`
	Coverage   Coverage    `json:"coverage"`
	Unreviewed Unreviewed  `json:"unreviewed"`

	Population    int `json:"population"`
	Commits       int `json:"commits"`
	PRLinked      int `json:"pr_linked"`
	NoPullRequest int `json:"no_pull_request"`
	PullRequests  int `json:"pull_requests"`
	Files         int `json:"files"`
	LinesAdded    int `json:"lines_added"`
	LinesDeleted  int `json:"lines_deleted"`
	TestLines     int `json:"test_lines"`
	WithTests     int `json:"with_tests"`
	OnlyTests     int `json:"only_tests"`
	ReviewBot     int `json:"review_bot_co_authored"`

	Classes     map[Class]int                 `json:"classes"`
	Sizes       map[string]int                `json:"sizes"`
	Authorship  map[Authorship]int            `json:"authorship"`
	AgentShare  *rate.Rate                    `json:"agent_share,omitzero"` // of a sample
	Agents      map[string]int                `json:"agents"`               // a commit may have several
	Reviews     map[Review]int                `json:"reviews"`
	CodeReviews map[Authorship]map[Review]int `json:"reviews_of_code"`
	Survived    map[Landing]map[Place]int     `json:"agent_mark_survived"`
	Months      map[string]map[Authorship]int `json:"months"`
	Completions map[Completion]int            `json:"completions"`
	FollowUp    *FollowUp                     `json:"follow_up,omitzero"`
}

// Bounds are the least and the most that can be true, of a total.
type Bounds struct {
	AtLeast int `json:"at_least"`
	AtMost  int `json:"at_most"`
	Of      int `json:"of"`
}

// Unreviewed is the agent-marked commits with code that had no independent human approval of the final commit.
type Unreviewed struct {
	Commits Bounds `json:"commits"`
	Lines   Bounds `json:"lines"`
	// Supposed is how many unmarked commits the upper bound and the total take for marked pull requests that were not found.
	Supposed int `json:"supposed_commits"`
	// For a sample: the exact 95% interval around the bounds of commits, in thousandths.
	Low  *int `json:"low_permille,omitzero"`
	High *int `json:"high_permille,omitzero"`
}

// Exceeds reports whether the worst case is above a percentage.
func (u Unreviewed) Exceeds(percent float64) bool {
	if u.High != nil {
		return float64(*u.High) > percent*10
	}
	return float64(u.Commits.AtMost)*100 > percent*float64(u.Commits.Of)
}

// Passes reports whether the method holds, and the worst case is within a percentage. It fails if a limit cannot be judged.
func (s Summary) Passes(percent float64) (bool, error) {
	if percent < 100 && s.Shallow && s.Terms.Since == "" {
		return false, errors.New("this is a shallow clone, so --max-unreviewed would pass over older commits: run `git fetch --unshallow`, or name a start with --since")
	}
	return s.Result != MethodRejected && !s.Unreviewed.Exceeds(percent), nil
}

func zeroed[K comparable](keys []K) map[K]int {
	counts := map[K]int{}
	for _, key := range keys {
		counts[key] = 0
	}
	return counts
}

func tally[Row, Column comparable](table map[Row]map[Column]int, row Row, column Column) {
	if table[row] == nil {
		table[row] = map[Column]int{}
	}
	table[row][column]++
}

func (c *census) summarize() Summary {
	rows := c.rows()
	s := Summary{
		Terms: c.Terms, Standing: "exploratory", Registered: c.Registered, Result: Measured, Shallow: c.history.Shallow, Coverage: c.coverage,
		Population: len(c.mainline) - c.first, Commits: len(rows), Unreviewed: c.unreviewed(rows),
		Classes: zeroed(Classes), Authorship: zeroed(Authorships), Reviews: zeroed(Reviews), Completions: zeroed(Completions), Sizes: map[string]int{}, Agents: map[string]int{},
		CodeReviews: map[Authorship]map[Review]int{}, Survived: map[Landing]map[Place]int{}, Months: map[string]map[Authorship]int{},
	}
	if c.Registered != nil {
		s.Standing = "registered"
	}
	if !c.coverage.Known {
		s.Result = CoverageUnknown
	} else if c.coverage.Linked*100 < c.LeastCoverage*c.coverage.Merged {
		s.Result = MethodRejected
	}
	pulls := map[int]bool{}
	for _, commit := range rows {
		if s.add(commit); commit.Pull != nil {
			pulls[commit.Pull.Number] = true
		}
		s.Sizes[c.Codebook.Size(commit.Lines())]++
	}
	s.PullRequests, s.NoPullRequest, s.PRLinked = len(pulls), s.Reviews[NoPullRequest], s.Commits-s.Reviews[NoPullRequest]
	if u := &s.Unreviewed; s.Commits < s.Population {
		s.AgentShare = new(rate.Exactly(s.Authorship[Agent], s.Commits))
		u.Low, u.High = new(rate.Exactly(u.Commits.AtLeast, u.Commits.Of).Low), new(rate.Exactly(u.Commits.AtMost, u.Commits.Of).High)
	}
	if c.Follow {
		s.FollowUp = c.compare(rows)
	}
	return s
}

func (s *Summary) add(c *Commit) {
	by := c.Authorship()
	s.Files, s.LinesAdded, s.LinesDeleted, s.TestLines = s.Files+c.Files, s.LinesAdded+c.Added, s.LinesDeleted+c.Deleted, s.TestLines+c.TestLines
	s.Classes[c.Class()]++
	s.Authorship[by]++
	s.Reviews[c.Review()]++
	tally(s.Months, time.Unix(c.Committed, 0).UTC().Format("2006-01"), by)
	for _, agent := range c.Marks.Agents {
		s.Agents[agent]++
	}
	if by == Agent {
		tally(s.Survived, c.Landing(), c.MarkIn)
	}
	if c.Class() == HasCode {
		tally(s.CodeReviews, by, c.Review())
	}
	if c.Completion != "" {
		s.Completions[c.Completion]++
	}
	if c.Marks.Reviewer {
		s.ReviewBot++
	}
	if c.TestFiles > 0 {
		if s.WithTests++; c.TestFiles == c.Files {
			s.OnlyTests++
		}
	}
}

// IsAgentCode reports whether the commit is one that the census asks about.
func (c *Commit) IsAgentCode() bool { return c.Authorship() == Agent && c.Class() == HasCode }

// unreviewed gives the doubt to neither side. At best, every unknown review was an approval,
// and so was that of each pull request that was not found, which landed as the largest of the commits with none.
// At worst, those of them that bear a mark landed as the largest such commits that do not.
func (c *census) unreviewed(rows []*Commit) Unreviewed {
	var approved, known, doubted, direct, unmarked []int // the lines of each commit
	for _, commit := range rows {
		switch lines := commit.Lines(); {
		case commit.Class() != HasCode:
		case commit.Authorship() != Agent:
			if commit.Pull == nil {
				unmarked = append(unmarked, lines)
			}
		case commit.Review() == Approved:
			approved = append(approved, lines)
		case commit.Review() == Unknown, commit.Stray, !c.coverage.Known:
			doubted = append(doubted, lines)
		case commit.Pull == nil:
			direct = append(direct, lines)
		default:
			known = append(known, lines)
		}
	}
	certain, _ := splitLargest(direct, c.coverage.Gap)
	_, supposed := splitLargest(unmarked, c.coverage.MarkedGap)
	least, most := slices.Concat(known, certain), slices.Concat(known, doubted, direct, supposed)
	return Unreviewed{
		Commits:  Bounds{len(least), len(most), len(most) + len(approved)},
		Lines:    Bounds{sum(least), sum(most), sum(most) + sum(approved)},
		Supposed: len(supposed),
	}
}

func splitLargest(all []int, n int) (rest, largest []int) {
	slices.Sort(all)
	at := max(len(all)-n, 0)
	return all[:at], all[at:]
}

func sum(all []int) (n int) {
	for _, one := range all {
		n += one
	}
	return n
}

// A FollowUp is what became of the commits with code. The rates are of those that were reverted or fixed, among all that are not too recent.
type FollowUp struct {
	Days       int                         `json:"days"`
	Fates      map[Authorship]map[Fate]int `json:"fates"`
	Reviewed   rate.Rate                   `json:"agent_reviewed"`
	Unreviewed rate.Rate                   `json:"agent_unreviewed"`
	Difference *rate.Difference            `json:"unreviewed_less_reviewed,omitzero"` // an association, and no cause
}

func (c *census) compare(rows []*Commit) *FollowUp {
	f := &FollowUp{Days: c.Codebook.FollowUp.Days, Fates: map[Authorship]map[Fate]int{}}
	byApproval := map[bool]map[Fate]int{}
	for _, commit := range rows {
		if commit.Class() == HasCode {
			tally(f.Fates, commit.Authorship(), commit.Fate)
		}
		inDoubt := commit.Review() == Unknown || commit.Stray || commit.Pull == nil && (!c.coverage.Known || c.coverage.Gap > 0)
		if commit.IsAgentCode() && !inDoubt {
			tally(byApproval, commit.Review() == Approved, commit.Fate)
		}
	}
	f.Reviewed, f.Unreviewed = Mended(byApproval[true]), Mended(byApproval[false])
	if f.Reviewed.Of > 0 && f.Unreviewed.Of > 0 {
		f.Difference = new(f.Unreviewed.Less(f.Reviewed))
	}
	return f
}

// Mended is the rate of changes that were fixed or reverted.
func Mended(fates map[Fate]int) rate.Rate {
	return rate.Of(fates[Fixed]+fates[Reverted], fates[Fixed]+fates[Reverted]+fates[Stood])
}
