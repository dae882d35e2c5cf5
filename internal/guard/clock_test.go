package guard_test

import (
	"testing"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/verify/format"
)

func TestWhatWasGrantedUnderAClockThatWasAheadEndsWithIt(t *testing.T) {
	f := newFixture(t)
	const years = 5 * 365 * 24 * time.Hour
	f.ahead.Store(int64(years))
	f.answer(f.shell("make"), approval.ForRun)
	f.must(f.OpenHosts(guard.HostsRecord{Workspace: f.scene.Workspace, Hosts: []string{"example.com"}, Until: string(format.TimeOf(f.Now().Add(time.Hour)))}))

	for _, clock := range []struct {
		ahead time.Duration
		route guard.Route
		hosts int
	}{{years - time.Minute, guard.Granted, 1}, {0, guard.Queued, 0}} {
		f.ahead.Store(int64(clock.ahead))
		if f.expect(f.shell("make"), clock.route); len(f.Hosts(f.scene.Workspace)) != clock.hosts {
			t.Errorf("%v ahead, %v are open", clock.ahead, f.Hosts(f.scene.Workspace))
		}
	}
	if f.must(f.Refresh()); len(records[approval.CloseRecord](f, "close")) != 1 {
		t.Error("the grant could come back")
	}
}
