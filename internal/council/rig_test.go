package council

import (
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/host/model/modeltest"
	"github.com/writ/writ/internal/host/model/seat"
)

const (
	wrong      = "The tower is 300 m tall."
	reworded   = "Its height is 300 m."
	right      = "The tower is 330 m tall."
	common     = "The tower is in Paris."
	correction = "With its antenna the tower is 330 m tall."
)

// A rig is a council with a real ledger, and seats that are scripted servers.
type rig struct {
	*testing.T
	*Council
	motion Motion
	models map[string]*counciltest.Model
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	db, err := ledger.Open(filepath.Join(t.TempDir(), "ledger.db"), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return &rig{
		T: t, Council: &Council{Ledger: db, Life: t.Context()}, models: map[string]*counciltest.Model{},
		motion: Motion{Question: "How tall is the tower?", Progress: func(string) {}},
	}
}

func (r *rig) add(name, provider string, m *counciltest.Model) *rig {
	r.models[name] = m
	r.motion.Configured = append(r.motion.Configured,
		model.Seat{Name: name, Provider: provider, Maker: seat.Maker(provider), Model: "model-" + name, BaseURL: modeltest.Serve(r, provider, m.Script)})
	return r
}

// towerRig has two seats that share a wrong figure, and a third that knows better.
func towerRig(t *testing.T) *rig {
	return newRig(t).
		add("ant", "anthropic", &counciltest.Model{Answer: wrong + "\n" + common, Same: [][2]string{{wrong, reworded}}}).
		add("oai", "openai", &counciltest.Model{Answer: reworded + "\n" + common}).
		add("gem", "gemini", &counciltest.Model{Answer: right + "\n" + common + "\nIt is iron.", Knows: map[string]string{wrong: correction, reworded: correction}})
}

// at has some seats do something else at a stage.
func (r *rig) at(stage sitting.Stage, instead modeltest.Scripted, seats ...string) {
	for _, name := range seats {
		r.models[name].Twist = func(call counciltest.Call, s *modeltest.Scripted) {
			if stage == "" || call.Stage == stage {
				*s = instead
			}
		}
	}
}

func (r *rig) must(s *sitting.Sitting, err error) *sitting.Sitting {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	return s
}

func (r *rig) ask(want sitting.Status) *sitting.Sitting {
	r.Helper()
	s := r.must(r.Ask(r.Context(), r.motion))
	if s.Status != want {
		r.Fatalf("it is %s, not %s:\n%s", s.Status, want, counciltest.JSON(s))
	}
	return s
}

func (r *rig) claim(s *sitting.Sitting, text string) sitting.Claim {
	r.Helper()
	i := slices.IndexFunc(s.Claims, func(c sitting.Claim) bool { return c.Text == text })
	if i < 0 {
		r.Fatalf("no claim says %q: %+v", text, s.Claims)
	}
	return s.Claims[i]
}

func (r *rig) calls(stage sitting.Stage) (all []counciltest.Call) {
	for _, m := range r.models {
		all = append(all, m.Calls(stage)...)
	}
	return all
}

func (r *rig) askedNothingTwice() {
	r.Helper()
	seen := map[string]bool{}
	for _, call := range r.calls("") {
		if seen[string(call.Body)+call.Model] {
			r.Errorf("%s was asked twice at the stage %s", call.Model, call.Stage)
		}
		seen[string(call.Body)+call.Model] = true
	}
}

func flagged(s *sitting.Sitting, kind sitting.FlagKind) bool {
	return slices.ContainsFunc(s.Flags, func(f sitting.Flag) bool { return f.Kind == kind })
}
