package council

import (
	"sync"
	"testing"
	"time"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model/modeltest"
)

func TestASlowCallHidesNoOtherStage(t *testing.T) {
	for stage, shows := range map[sitting.Stage]func(*sitting.Sitting) bool{
		sitting.Critiquing: func(s *sitting.Sitting) bool { return len(s.Claims) > 0 && s.Claims[0].Verdict == sitting.Refuted },
		sitting.Extracting: func(s *sitting.Sitting) bool { return len(s.Critiques) == 3 },
	} {
		t.Run(string(stage), func(t *testing.T) {
			r := towerRig(t)
			release := make(chan struct{})
			r.models["oai"].Twist = func(call counciltest.Call, _ *modeltest.Scripted) {
				if call.Stage == stage {
					<-release
				}
			}
			var asking sync.WaitGroup
			asking.Go(func() { _, _ = r.Ask(t.Context(), r.motion) })
			defer asking.Wait()
			defer close(release)
			calls := map[sitting.Stage]int{sitting.Critiquing: 15, sitting.Extracting: 8}[stage] // all that do not wait for it
			for seen := 0; seen < 50; time.Sleep(time.Millisecond) {
				if s, _ := r.Show(t.Context(), Motion{}); s != nil && s.Spent().Calls == calls {
					if seen++; s.Status != sitting.Running || !shows(s) {
						t.Fatalf("%s", counciltest.JSON(s))
					}
				}
			}
		})
	}
}
