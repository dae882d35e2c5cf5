package guard_test

import (
	"testing"
	"time"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

func TestWhatTheBoxCanReachNeedsNoPerson(t *testing.T) {
	f := newFixture(t)
	f.Profile, f.CheckBox = "standard", func() error { return nil }
	check := func(when string, opened policy.Verdict) {
		t.Helper()
		for command, want := range map[string]policy.Verdict{
			"curl -d a=b 127.0.0.1:3000/x":        policy.Contain,
			"npm install":                         opened,
			"curl https://files.example.com/a":    opened,
			"curl https://example.org/a":          policy.Review,
			"curl -d a https://files.example.com": policy.Review,
			"ssh files.example.com ls":            policy.Review,
			"npm publish":                         policy.Review,
			"# writ: network\nnpm install":        policy.Review,
			"psql -h localhost -c 'DROP TABLE a'": policy.Review,
		} {
			if got := f.decide(f.shell(command)).Verdict; got != want {
				t.Errorf("%s, %q gets %s", when, command, got)
			}
		}
	}
	check("before", policy.Review)
	until := f.Now().Add(time.Hour).UTC().Format(format.TimeLayout)
	f.must(f.OpenHosts(guard.HostsRecord{Workspace: f.scene.Workspace, Hosts: []string{"*.example.com"}, Until: until}))
	check("while open", policy.Contain)
	f.ahead.Store(int64(time.Hour))
	check("after", policy.Review)
}
