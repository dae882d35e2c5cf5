package console

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/writ/writ/internal/console/index"
	"github.com/writ/writ/internal/guard/policy"
)

// A period is how far back a chart or a search looks.
type period struct {
	Name, Title string
	bars, hours int    // and how many of the latter in each of the former
	layout      string // of a bar's time
}

var periods = []period{{"day", "24 hours", 24, 1, "15:04"}, {"week", "7 days", 28, 6, "Mon 15:04"}, {"month", "30 days", 30, 24, "2 Jan"}}

func (p period) length() time.Duration { return time.Duration(p.bars*p.hours) * time.Hour }

func periodNamed(name string) (period, error) {
	if i := slices.IndexFunc(periods, func(p period) bool { return p.Name == name }); i >= 0 {
		return periods[i], nil
	}
	return period{}, refusal("A period is day, week or month.")
}

// start is when the first bar begins, such that the last one holds now and days begin near local midnight.
func (p period) start(now time.Time) time.Time {
	hour := now.Truncate(time.Hour).Local()
	return hour.Add(-time.Duration(hour.Hour()%p.hours+(p.bars-1)*p.hours) * time.Hour)
}

type overview struct {
	Span          period
	Chart         chart
	Interruptions []interruption
	Runs          []index.Run
}

func (a *activity) overview(v *visit, x index.View, f filters) (string, any, error) {
	span, err := periodNamed(cmp.Or(v.FormValue("span"), "week"))
	if err != nil {
		return "", nil, err
	}
	start := span.start(v.console.Guard.Now())
	counts, err := x.Verdicts(start, span.hours, span.bars)
	if err != nil {
		return "", nil, err
	}
	o := &overview{Span: span, Chart: chartOf(span, start, counts)}
	if o.Interruptions, err = a.interruptions(v.console.Guard, x, start); err != nil {
		return "", nil, err
	}
	var further uint64
	o.Runs, further, err = x.Runs(f.Before, pageRuns)
	return "activity", activityPage{filters: f, Overview: o, Further: v.further(further)}, err
}

// A chart is stacked bars, each one unit wide, in a box that is 100 high.
type chart struct {
	Bars   []bar
	Totals index.Counts
	Most   int
	Labels []string // of the first bar, the middle one and the last
}

type bar struct {
	Title  string
	Blocks []block
}

type block struct {
	Verdict     policy.Verdict
	Top, Height float64
}

// leastBlock keeps one denial in sight among thousands of reads.
const leastBlock = 1.5

func chartOf(p period, start time.Time, counts []index.Counts) (c chart) {
	for _, n := range counts {
		c.Most = max(c.Most, n.Total())
	}
	for i, n := range counts {
		b, top := bar{Title: start.Add(time.Duration(i*p.hours) * time.Hour).Format(p.layout)}, 100.0
		if i == 0 || i == len(counts)/2 || i == len(counts)-1 {
			c.Labels = append(c.Labels, b.Title)
		}
		for v, verdict := range policy.Verdicts {
			if n[v] > 0 {
				height := max(leastBlock, (100-3*leastBlock)*float64(n[v])/float64(c.Most))
				top -= height
				b.Title += fmt.Sprintf(", %d %s", n[v], verdict)
				b.Blocks = append(b.Blocks, block{verdict, top, height})
				c.Totals[v] += n[v]
			}
		}
		c.Bars = append(c.Bars, b)
	}
	return c
}
