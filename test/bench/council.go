//go:build linux

package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/writ/writ/internal/council/counciltest"
	"github.com/writ/writ/internal/host/model/modeltest"
)

// council times whole sittings of four seats, whose servers take a fixed time over each call.
func (l *lab) council() {
	const chain = 5 // answer, extract, merge, check, synthesize
	header("Claims", "Made by", "Attached", "Calls", "Each call", "Longest chain", "`writ council`", "`writ council show`")
	for _, c := range []struct {
		each, kB int
		shared   bool
		delay    time.Duration
	}{{8, 0, false, 200 * time.Millisecond}, {8, 0, false, time.Second}, {25, 0, true, time.Second}, {25, 300, false, 2 * time.Second}} {
		u := l.user(setting{0, smallRepository, "standard", 0})
		var models []*counciltest.Model
		settings, claims, by := "profile: standard\nseats:\n", 4*c.each, "one seat each"
		if c.shared {
			claims, by = c.each, "all seats"
		}
		for i, provider := range []string{"anthropic", "openai", "gemini", "openai"} {
			m := &counciltest.Model{Twist: func(_ counciltest.Call, s *modeltest.Scripted) { s.Delay = c.delay }}
			for k := range c.each {
				m.Answer += fmt.Sprintf("Part %d holds.\n", (i*c.each+k)%claims)
			}
			url, stop := modeltest.Start(provider, m.Script, log.Panicf)
			defer stop()
			models, settings = append(models, m), settings+fmt.Sprintf("  - {name: s%d, maker: m%[1]d, provider: %s, model: m, base_url: %q}\n", i, provider, url)
		}
		attached := filepath.Join(l.dir, "context.go")
		check(os.WriteFile(attached, []byte(strings.Repeat("func add(a, b int) int { return a + b }\n", c.kB*25)), 0o600))
		check(os.WriteFile(u.dirs.ConfigFile(), []byte(settings), 0o600))
		sit := u.trial(nil, `"status":"answered"`, "writ", "council", "--json", "--budget=100000000", "What holds?", attached)
		show := u.trial(nil, "Part 7 holds", "writ", "council", "show", "--format=html")
		sit.once()
		calls := 0
		for _, m := range models {
			calls += len(m.Calls(""))
		}
		for range 3 {
			sit.times, show.times = append(sit.times, sit.once()), append(show.times, show.once())
		}
		longest := &trial{times: []time.Duration{chain * c.delay}}
		row(fmt.Sprint(claims), by, fmt.Sprint(c.kB, " kB"), fmt.Sprint(calls), ms(c.delay), ms(longest.median()), sit.against(longest), ms(show.median()))
	}
}
