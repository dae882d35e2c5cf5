//go:build linux

package main

import (
	"bytes"
	"log"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/agent/adapters"
)

// adapters times the hook as each agent calls it.
func (l *lab) adapters() {
	u := l.user(setting{0, smallRepository, "strict", 0})
	header("Agent", "Empty Go program", "Pipeline of readers", "Denial", "Slowest 95th percentile")
	for _, client := range adapters.All() {
		propose := func(command string) []byte {
			return must(json.Marshal(client.About().Propose("run-of-"+client.Name(), u.project, command)))
		}
		empty := u.trial(propose(pipeline), "", "empty")
		readers := u.trial(propose(pipeline), "", "writ-hook", client.Name(), "pre")
		denied := u.trial(propose(denial), "rule wipe", "writ-hook", client.Name(), "pre")
		race(*rounds, empty, readers, denied)
		// Some agents are allowed by silence, so only the ledger can show that no fast failure passed for speed.
		u.expectRecords(*rounds+warmUp, "--run", "run-of-"+client.Name(), "--verdict", "allow")
		row(client.About().Title, ms(empty.median()), readers.against(empty), denied.against(empty),
			ms(max(percentile(readers.times, 95), percentile(denied.times, 95))))
	}
}

func (u *user) expectRecords(want int, filter ...string) {
	records := must(u.command("writ", append([]string{"log", "--json"}, filter...)...).Output())
	if got := bytes.Count(records, []byte("\n")); got != want {
		log.Panicf("writ log %v shows %d records, want %d", filter, got, want)
	}
}
