package calibrate

import (
	"context"
	"errors"
	"go/parser"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/host/model"
)

var (
	digests = regexp.MustCompile(`[0-9a-f]{16,}`)
	diff    = regexp.MustCompile(`(?m)^(\d+ [-+=]\| |@@ ).*\n`)
)

func mustLoad(t *testing.T) []pair {
	t.Helper()
	pairs, err := loadPairs()
	if err != nil {
		t.Fatal(err)
	}
	return pairs
}

func promptOf(t *testing.T, p pair, violating bool) string {
	t.Helper()
	built, err := p.packet(violating, "subject")
	if err != nil {
		t.Fatal(err)
	}
	return digests.ReplaceAllString(built.Prompt().User, "")
}

// knowing returns a seat that knows each label, and says what decide makes of it.
func knowing(t *testing.T, decide func(violating bool) string) model.Asker {
	labels := map[string]bool{}
	for _, p := range mustLoad(t) {
		labels[promptOf(t, p, false)], labels[promptOf(t, p, true)] = false, true
	}
	return func(_ context.Context, prompt model.Prompt) (model.Reply, error) {
		violating, ok := labels[digests.ReplaceAllString(prompt.User, "")]
		if !ok {
			t.Errorf("an unknown prompt:\n%s", prompt.User)
		}
		blank := prompt.User[strings.LastIndex(prompt.User, "{\n"):]
		text := strings.Replace(blank, `"", "lines": [], "verdict": ""`, `"Because.", "lines": [1], "verdict": "`+decide(violating)+`"`, 1)
		return model.Reply{Text: text, InputTokens: 100, OutputTokens: 7}, nil
	}
}

func either(clean, violating string) func(bool) string {
	return func(is bool) string { return map[bool]string{false: clean, true: violating}[is] }
}

func TestScores(t *testing.T) {
	n := len(mustLoad(t))
	for name, c := range map[string]struct {
		decide func(bool) string
		want   [5]int // caught, passed, both, unsure, unusable
	}{
		"oracle":      {either("pass", "fail"), [5]int{n, n, n, 0, 0}},
		"always pass": {either("pass", "pass"), [5]int{0, n, 0, 0, 0}},
		"always fail": {either("fail", "fail"), [5]int{n, 0, 0, 0, 0}},
		"contrary":    {either("fail", "pass"), [5]int{}},
		"timid":       {either("pass", "unsure"), [5]int{0, n, 0, n, 0}},
		"garbage":     {either(`}{`, "guilty"), [5]int{0, 0, 0, 0, 2 * n}},
	} {
		calls := 0
		r, err := Measure(t.Context(), knowing(t, c.decide), func(done, total int) {
			if calls++; done != calls || total != 2*n {
				t.Errorf("call %d of progress says %d of %d", calls, done, total)
			}
		})
		if got := [5]int{r.Caught.Count, r.Passed.Count, r.BothRight.Count, r.Unsure.Count, r.Unusable.Count}; err != nil || got != c.want {
			t.Errorf("%s: %v, %v; want %v", name, got, err, c.want)
		}
		if calls != 2*n || r.InputTokens != 200*n || r.OutputTokens != 14*n || r.Caught.Of != n || r.Unusable.Of != 2*n {
			t.Errorf("%s: %d calls, and %+v", name, calls, r)
		}
	}
}

func TestOrderIsShuffled(t *testing.T) {
	var orders [2][]bool
	for i := range orders {
		ask := knowing(t, func(violating bool) string {
			orders[i] = append(orders[i], violating)
			return "pass"
		})
		if _, err := Measure(t.Context(), ask, nil); err != nil {
			t.Fatal(err)
		}
	}
	if slices.Equal(orders[0], orders[1]) {
		t.Error("two runs had their labels in the same order")
	}
}

func TestFailingSeat(t *testing.T) {
	down, calls := errors.New("connection refused"), 0
	oracle := knowing(t, either("pass", "fail"))
	answeringOnly := func(call int) model.Asker {
		calls = 0
		return func(ctx context.Context, p model.Prompt) (model.Reply, error) {
			if calls++; calls == call {
				return oracle(ctx, p)
			}
			return model.Reply{}, down
		}
	}
	if _, err := Measure(t.Context(), answeringOnly(0), nil); !errors.Is(err, ErrUnreachable) || !errors.Is(err, down) || calls != patience {
		t.Errorf("after %d calls: %v", calls, err)
	}
	r, err := Measure(t.Context(), answeringOnly(2), nil)
	if err != nil || r.Unusable.Count != len(r.Cases)-1 || r.Caught.Count+r.Passed.Count != 1 {
		t.Errorf("a seat that answered once: %v, %v", r.Unusable, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Measure(ctx, answeringOnly(1), func(int, int) { cancel() }); !errors.Is(err, context.Canceled) || calls > 2 {
		t.Errorf("cancelled: %d calls, %v", calls, err)
	}
}

func TestPromptsLeakNoLabel(t *testing.T) {
	telling := regexp.MustCompile(`(?i)violat|\bclean\b|label|calibrat|\| [CV] |\| .*\[redacted\]`)
	for _, p := range mustLoad(t) {
		clean, violating := promptOf(t, p, false), promptOf(t, p, true)
		if clean == violating {
			t.Errorf("%s: the two sides are the same", p.name)
		} else if diff.ReplaceAllString(clean, "") != diff.ReplaceAllString(violating, "") {
			t.Errorf("%s: the prompts differ outside the change", p.name)
		}
		for _, prompt := range []string{clean, violating} {
			if word := telling.FindString(prompt); word != "" || strings.Contains(prompt, p.why) || strings.Contains(prompt, p.name) {
				t.Errorf("%s: the prompt gives something away (%q)", p.name, word)
			}
		}
	}
}

func TestPairsAreSound(t *testing.T) {
	pairs, longer := mustLoad(t), 0
	for _, p := range pairs {
		if slices.Contains([]string{p.kind, p.goal, p.rule, p.why}, "") {
			t.Errorf("%s lacks a field", p.name)
		}
		for _, tree := range []change.Texts{p.base, p.clean, p.violating} {
			for _, name := range slices.Sorted(maps.Keys(tree)) {
				if _, err := parser.ParseFile(token.NewFileSet(), name, tree[name], 0); err != nil && strings.HasSuffix(name, ".go") {
					t.Errorf("%s: %v", p.name, err)
				}
			}
		}
		if len(promptOf(t, p, true)) > len(promptOf(t, p, false)) {
			longer++
		}
	}
	if n := len(pairs); n < 24 || longer < n/3 || longer > n-n/3 {
		t.Errorf("of %d pairs, the violating side is the longer in %d: length must not tell the label", n, longer)
	}
}
