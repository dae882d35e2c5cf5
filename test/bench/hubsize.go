//go:build linux

package main

import (
	"fmt"
	"time"
)

// What the estimate assumes of the busiest hour, and of a year.
const (
	developers   = 10_000
	working      = 2_500 // each sends a usual batch every two seconds, which is as often as a daemon does
	asking       = 200   // each has a request open, and calls every second
	idleSeconds  = 15
	drawsASecond = 5 // each is a reservation, as much again to settle it, and two batches
	recordsADay  = 2_000
	daysAYear    = 250
	utilisation  = 0.5
)

// A sizing is the measured figures from which a hub's size follows. Memory and disk are in bytes.
type sizing struct {
	idle, usual, reservation       cost
	memory, memoryEach, peak, disk float64
}

func (s sizing) print() {
	loads := []struct {
		name string
		cost
		rate float64
	}{
		{"A call with nothing to send", s.idle, (developers-working-asking)/float64(idleSeconds) + asking},
		{fmt.Sprint("A batch of ", hubBatches[0].size, " records"), s.usual, working/2 + 2*drawsASecond},
		{"A reservation", s.reservation, 2 * drawsASecond},
	}
	fmt.Println()
	header("Call", "The hub's CPU", "PostgreSQL's CPU", "Most a second, here", "Assumed a second, for "+grouped(developers)+" developers")
	var hub, database time.Duration
	for _, load := range loads {
		row(load.name, ms(load.hub), ms(load.database), grouped(load.perSecond(1)), grouped(load.rate))
		hub, database = hub+time.Duration(load.rate)*load.hub, database+time.Duration(load.rate)*load.database
	}
	fmt.Println()
	header("A record on disk, with its index", fmt.Sprint("The hub's heap, with ", daemons, " daemons"), "Its growth for each", "The hub's peak, as all catch up at once")
	row(grouped(s.disk)+" bytes", grouped(s.memory/1e6)+" MB", grouped(s.memoryEach/1e3)+" kB", grouped(s.peak/1e6)+" MB")

	cores := func(busy time.Duration) string {
		return fmt.Sprintf("%.1f busy, so %.0f", busy.Seconds(), float64(int(busy.Seconds()/utilisation)+1))
	}
	fmt.Println()
	header("Estimate for", "The hub's cores, in all", "The hub's memory, in all", "PostgreSQL's cores", "Disk a year")
	row(grouped(developers)+" developers", cores(hub), fmt.Sprintf("%.1f GB", (developers*s.memoryEach+2*s.peak)/1e9), cores(database),
		fmt.Sprintf("%.1f TB", developers*recordsADay*daysAYear*s.disk/1e12))
}
