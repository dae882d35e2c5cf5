package report

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/net/html"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/doc"
)

func parsed(t *testing.T, d doc.Document) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(d.HTML()))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

// readings are the words of each format, without its decoration.
func readings(t *testing.T, d doc.Document) map[string]string {
	t.Helper()
	var page strings.Builder
	for n := range parsed(t, d).Descendants() {
		if n.Type == html.TextNode && n.Parent.Data != "style" {
			page.WriteString(n.Data + " ")
		}
	}
	all := map[string]string{"text": d.Text(0, false), "markdown": d.Markdown(), "html": page.String()}
	for format, text := range all {
		all[format] = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n\\*[]`>│|", r) }), " ")
	}
	return all
}

func says(t *testing.T, d doc.Document, inOrder ...string) {
	t.Helper()
	for format, text := range readings(t, d) {
		for _, want := range inOrder {
			_, rest, found := strings.Cut(text, want)
			if !found {
				t.Fatalf("%s lacks %q in:\n%s", format, want, text)
			}
			text = rest
		}
	}
}

func omits(t *testing.T, d doc.Document, unwanted ...string) {
	t.Helper()
	for format, text := range readings(t, d) {
		for _, words := range unwanted {
			if strings.Contains(text, words) {
				t.Errorf("%s has %q", format, words)
			}
		}
	}
}

func TestSummary(t *testing.T) {
	says(t, Summary(rich()), "flagged", "Answer",
		"Rests on C1 supported C4 partly supported, shared Carries an unchecked correction of C2 refuted",
		"Rests only on self-checked claims: C3 supported, self-checked", "Rests on C5 unverifiable", "Measure before you choose. not checked",
		"For a person to look at", "Corrections", "was not itself checked", "It is a fatal error", "Detection is best effort.",
		"Remaining disagreement", "The seats differ", "cannot both be true", "The checkers split on C4", "gemini refuted, shared",
		"Claims", "C4 partly supported, shared claude, gpt, gemini claude, gpt, gemini", "C5 unverifiable gemini gpt (failed)", "C6 not checked",
		"2 claims past the limit", "gemini listed the claims of its own answer",
		"Failures", "timed out", "Used about 39,050 of a budget of 200,000 tokens", "9 17,300", "4 about 6,900")
}

func TestCorrectionsNeedNoSynthesis(t *testing.T) {
	s := rich()
	s.Synthesis, s.Claims[1].Checks[0].Correction = nil, ""
	says(t, Summary(s), "Corrections", "claude gave no correction", "The runtime throws", "Detection is best effort.")
}

func TestStages(t *testing.T) {
	const struck = "Wrap it and carry on."
	wants := map[sitting.Stage][]string{
		sitting.Answering:    {"before any check", "return v", "gemini listed the claims of its own answer"},
		sitting.Critiquing:   {"model judgments, and no measure of correctness", "its judgment: rank 2 of 2, rating 2 of 5"},
		sitting.Extracting:   {"gpt listed the claims of claude's answer", "Maps are not safe", "cannot both be true"},
		sitting.Checking:     {"The runtime throws", "not itself checked", "as the check failed: timed out", "C6 not checked", "no reply in 120 seconds"},
		sitting.Synthesizing: {"Measure before", "no part of the answer", "struck it rests on a refuted claim " + struck},
	}
	for _, stage := range Stages {
		says(t, Stage(rich(), stage), wants[stage]...)
		says(t, Whole(rich()), wants[stage]...)
		says(t, Stage(&sitting.Sitting{}, stage), "produced nothing")
		if stage != sitting.Synthesizing {
			omits(t, Stage(rich(), stage), struck)
		}
	}
	omits(t, Summary(rich()), struck)
	says(t, Stage(rich(), "verdicts"), "No such stage")
}

func TestEveryStatus(t *testing.T) {
	const resume = "writ council resume 7f3a9c21"
	const far = "3 of 3 seats answered and 1 gave a critique, and 5 of 6 claims went to a checker. The council has no answer yet."
	for status, want := range map[sitting.Status][]string{
		sitting.Answered:    {"answered"},
		sitting.Flagged:     {"flagged"},
		sitting.Unanswered:  {"No seat answered"},
		sitting.Incomplete:  {"nothing usable", far, resume},
		sitting.OverBudget:  {"budget", far, "above 200,000", resume + " --budget N"},
		sitting.Interrupted: {"was interrupted", far, resume},
		sitting.Running:     {"still running", far, resume},
		"paused":            {"has not finished", far, resume},
	} {
		t.Run(string(status), func(t *testing.T) {
			s := rich()
			s.Status, s.Synthesis = status, nil
			says(t, Summary(s), want...)
			omits(t, Summary(s), "Answer", "Rests on")
			if status.Final() {
				omits(t, Summary(s), "resume")
			}
		})
	}
}

func TestComparison(t *testing.T) {
	s := compared()
	says(t, Summary(s), "self-checked verdict changed in 1 of 2 (95% interval", "less credit than the self-checked verdict in 1, and more in 0",
		"does not show which checker is right", "own randomness", "Left out: 2 pairs",
		"C2 claude supported, self-checked (claude) refuted (gpt)", "C1 claude supported, self-checked (claude) supported (gpt)",
		"Left out", "C3", "no verdict: refused", "C4 claude not checked not checked")
	says(t, Whole(s), "Checks", "claude supported, self-checked", "It panics.")
	s.Status, s.Comparison = sitting.Interrupted, &sitting.Comparison{Pairs: s.Comparison.Pairs[3:], Unusable: 1}
	says(t, Summary(s), "0 of 1 claim had both checks", "writ council resume", "nothing to compare")
	omits(t, Summary(s), "interval")
}

func TestSelfCheckedVerdictIsAlwaysMarked(t *testing.T) {
	s := rich()
	s.Synthesis.Struck[0].Fault = "it is at fault"
	for i := range s.Claims {
		s.Claims[i].SelfChecked, s.Claims[i].Shared = true, false
	}
	verdict := regexp.MustCompile(`(supported|refuted|unverifiable)(, self-checked)?`)
	for format, text := range readings(t, Whole(s)) {
		if all := verdict.FindAllString(text, -1); len(all) == 0 || len(all) != strings.Count(text, ", self-checked") {
			t.Errorf("%s has a verdict without its mark: %q", format, all)
		}
	}
}

func TestManyClaimsAndFailuresStayCompact(t *testing.T) {
	for width, perClaim := range map[int]int{80: 2, 120: 1} {
		text := Summary(crowded()).Text(width, false)
		if more := strings.Count(text, "\n") - strings.Count(Summary(rich()).Text(width, false), "\n"); more > 26*perClaim+1 {
			t.Errorf("at %d columns 26 more claims take %d more lines", width, more)
		}
		if strings.Count(text, "rate limited") != 1 || !strings.Contains(text, "30 (C1, C2, C3, …)") {
			t.Errorf("the failures are not grouped:\n%s", text)
		}
	}
}

func TestCodeStaysAsWritten(t *testing.T) {
	d := Stage(rich(), sitting.Answering)
	for text, want := range map[string]string{
		d.Text(80, false): "│   if v, ok := m[k]; ok && *v < 3 {\n  │       return v\n",
		d.Markdown():      "`sync.RWMutex`:\n>\n> ```\n> if v, ok := m[k]; ok && *v < 3 {\n>     return v\n> }\n> ```\n",
		d.HTML():          "<pre><code>if v, ok := m[k]; ok &amp;&amp; *v &lt; 3 {\n    return v\n}</code></pre>",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

func TestClaimIDsLeadToOnePlace(t *testing.T) {
	link := regexp.MustCompile(`href="#([^"]*)"`)
	for _, d := range []doc.Document{Summary(rich()), Whole(rich()), Summary(compared()), Whole(compared())} {
		page := d.HTML()
		if page != d.HTML() || !link.MatchString(page) {
			t.Fatal("the page varies, or has no link")
		}
		for _, m := range link.FindAllStringSubmatch(page, -1) {
			if n := strings.Count(page, ` id="`+m[1]+`"`); n != 1 {
				t.Errorf("%s is in %d places", m[1], n)
			}
		}
	}
	if _, checks, _ := strings.Cut(Whole(rich()).HTML(), "Stage 4"); !strings.Contains(checks, `id="at-C2"`) {
		t.Error("an id does not lead to its checks")
	}
	if link.MatchString(Stage(rich(), sitting.Synthesizing).HTML()) {
		t.Error("a link leads nowhere")
	}
}
