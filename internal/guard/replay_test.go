package guard_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/evidence/export"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify"
	"github.com/writ/writ/verify/format"
)

// Whatever agents and operators do, and in whatever order, an honest guard's evidence shows no breach:
// not as a whole, nor for any one run, and each package extends the one before.
func TestAnyHistoryVerifies(t *testing.T) {
	writtest.Long(t)
	f := newFixture(t)
	identity := authority.Identity{Product: format.Product{Name: "writ", Version: "v1"}, Code: format.Code{"writ": format.KeyID.Digest(nil)}}
	instance := &authority.Instance{Ledger: f.Ledger, Keyring: authority.Keyring(f.Dirs.Authority()), Identity: identity, Now: f.Now}
	f.must(instance.Start())
	h := history{fixture: f, random: rand.New(rand.NewPCG(3, 4)), routes: map[guard.Route]int{}}

	options := verify.Options{}
	for range 12 {
		for range 120 {
			h.step()
		}
		for _, run := range append([]string{""}, runs...) {
			var evidence bytes.Buffer
			_, err := export.Write(&evidence, instance, export.Scope{Run: run})
			f.must(err)
			options.At = f.Now()
			options.Anchor, err = authority.Anchor(f.Ledger)
			f.must(err)
			report, err := verify.Package(bytes.NewReader(evidence.Bytes()), options)
			if err != nil || report.Code != format.OK || (report.Records == report.Checkpoint.Size) != (run == "") {
				t.Fatalf("run %q: %v\n%s", run, err, report.Text())
			}
			if run == "b" && bytes.Contains(evidence.Bytes(), []byte(`"run":"a","summary"`)) {
				t.Fatal("a run's package shows another's commands")
			}
			if options.Earlier == nil || h.random.IntN(3) == 0 {
				options.Earlier, err = verify.ReadCheckpoint(&evidence)
				f.must(err)
			}
		}
	}
	for _, route := range []guard.Route{"", guard.Granted, guard.Rejected, guard.Prompted, guard.Queued} {
		if h.routes[route] < 5 {
			t.Errorf("the history has too few of the route %q: %v", route, h.routes)
		}
	}
}

// One id is the start of another.
var runs = []string{"a", "ab", "b"}

type history struct {
	*fixture
	random  *rand.Rand
	routes  map[guard.Route]int
	mayRun  []guard.Ruling
	request []string
}

func pickOne[T any](h *history, from ...T) T { return from[h.random.IntN(len(from))] }

func (h *history) step() {
	switch roll := h.random.IntN(100); {
	case roll < 55:
		h.propose()
	case roll < 70 && len(h.mayRun) > 0:
		ruling := pickOne(h, h.mayRun[max(len(h.mayRun)-8, 0):]...)
		_, err := h.Finish(guard.ResultRecord{Run: ruling.Run, Call: ruling.Call})
		h.must(err)
	case roll < 90 && len(h.request) > 0:
		// Many of these are refused, as stale or for a high risk.
		id := pickOne(h, h.request[max(len(h.request)-4, 0):]...)
		_, _ = h.Answer(approval.Answer{ID: id, Choice: pickOne(h, approval.Once, approval.Once, approval.Once, approval.ForRun, approval.Reject, approval.Always)})
	case roll < 93:
		h.must(h.EndTurn(pickOne(h, runs...)))
	case roll < 96:
		h.ahead.Add(int64(pickOne(h, time.Minute, 40*time.Minute, 25*time.Hour)))
	case roll < 98:
		h.write(h.AlwaysFile(), pickOne(h, "", `@review("high") forbid (principal, action, resource is File) when { resource.relative like "*\u{fffd}*" };`))
	default:
		h.write(".writ/policy/own.cedar", fmt.Sprint("// ", h.random.IntN(3), "\n", `permit (principal, action, resource) when { context.command == "make" };`))
		_, digest, err := guard.Offered(h.scene.Workspace)
		h.must(errors.Join(err, h.Trust(guard.TrustRecord{Workspace: h.scene.Workspace, Digest: pickOne(h, digest, "")})))
	}
}

func (h *history) propose() {
	call := h.shell(pickOne(h, "ls", "make", "npm test", "cat .env", "writ stop", `cat $'\xff'`, "echo (", strings.Repeat("$(", 300)))
	if h.random.IntN(6) == 0 {
		call = h.edit("README.md", "new\n")
	}
	call.Run.ID, call.CanPrompt = pickOne(h, runs...), h.random.IntN(3) == 0
	ruling := h.decide(call)
	h.routes[ruling.Route]++
	if ruling.Permits() || ruling.Route == guard.Prompted {
		h.mayRun = append(h.mayRun, ruling)
	}
	if ruling.Request != "" {
		h.request = append(h.request, ruling.Request)
	}
}

func TestAPolicyIsRecordedAgainBeforeAVerifierForgetsIt(t *testing.T) {
	f := newFixture(t)
	f.write(f.AlwaysFile(), strings.Repeat("// A long rule book.\n", 20_000))
	f.decide(f.shell("ls"))
	for i := range 40 {
		elsewhere := f.shell("true")
		elsewhere.Run = guard.Run{ID: fmt.Sprint(i), Origin: fmt.Sprint(f.scene.Home, "/project", i)}
		f.decide(elsewhere)
	}
	f.decide(f.shell("ls"))
	if n := len(records[guard.PolicyRecord](f, "policy")); n != 42 {
		t.Errorf("%d policies are recorded", n)
	}
}
