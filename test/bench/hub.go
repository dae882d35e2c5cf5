//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

const daemons = 200

// hubBatches are what each daemon sends in one run: its usual few records, a burst, and the megabyte of one that catches up.
var hubBatches = []struct{ size, calls int }{{5, 15}, {100, 5}, {2000, 1}}

// A cost is that of one call, of many that all the daemons make at once.
type cost struct{ wall, hub, database time.Duration }

func (c cost) perSecond(each int) float64 { return float64(each) / c.wall.Seconds() }

// hub times verified ingest beside PostgreSQL's own ways to store the same rows, and what else a hub's size depends on.
func (l *lab) hub() {
	runs, needed := max(*rounds/100, 1), 0
	for _, b := range hubBatches {
		needed += runs * b.size * b.calls
	}
	source := l.newSource(needed)
	defer source.Close()
	f := l.newFleet()
	defer f.close()
	atStart := must(memory(f.replica.PID, "RssAnon"))
	f.enrol(source.commission)
	plain := newPlain(f)
	defer plain.Close()

	s := sizing{idle: median(runs, func() cost { return f.measure(30, f.ask) })[0]}
	header("Records in a batch", "`INSERT`", "`COPY`", "The hub", "Of `INSERT`", "CPU a batch: `INSERT`", "The hub and its database")
	for i, b := range hubBatches {
		var batches []batch
		costs := median(runs,
			func() cost {
				batches = source.next(b.size, b.calls, f.registry)
				return f.measure(b.calls, func(daemon, n int) { plain.insert(daemon, &batches[n]) })
			},
			func() cost { return f.measure(b.calls, func(daemon, n int) { plain.copy(daemon, &batches[n]) }) },
			func() cost { return f.measure(b.calls, func(daemon, n int) { f.forward(daemon, &batches[n]) }) },
		)
		insert, copied, hub := costs[0], costs[1], costs[2]
		row(grouped(float64(b.size)), grouped(insert.perSecond(b.size)), grouped(copied.perSecond(b.size)), grouped(hub.perSecond(b.size)),
			fmt.Sprintf("%.2f", hub.perSecond(1)/insert.perSecond(1)), ms(insert.database), ms(hub.hub)+" and "+ms(hub.database))
		if i == 0 {
			s.usual, s.memory = hub, must(memory(f.replica.PID, "RssAnon"))
		}
	}
	s.reservation = median(1, func() cost { return f.measure(3, f.reserve) })[0]
	s.memoryEach, s.peak, s.disk = (s.memory-atStart)/daemons, must(memory(f.replica.PID, "VmHWM")), plain.bytesPerRecord(needed*daemons)
	s.print()
}

// median runs the cases in turn, and returns the middle run of each.
func median(runs int, cases ...func() cost) (middle []cost) {
	all := make([][]cost, len(cases))
	for range runs {
		for i, run := range cases {
			all[i] = append(all[i], run())
		}
	}
	for _, costs := range all {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.wall, b.wall) })
		middle = append(middle, costs[runs/2])
	}
	return middle
}

// measure has each daemon make its calls one after another. No run pays for writing out the one before.
func (f *fleet) measure(calls int, call func(daemon, n int)) cost {
	check(f.postgres.Exec("CHECKPOINT"))
	hub, database, start := cpuTime(f.replica.PID), cpuTime(f.postgres.Processes()...), time.Now()
	together(func(daemon int) {
		for n := range calls {
			call(daemon, n)
		}
	})
	wall, all := time.Since(start), time.Duration(calls*daemons)
	return cost{wall / all, (cpuTime(f.replica.PID) - hub) / all, (cpuTime(f.postgres.Processes()...) - database) / all}
}

// together panics only on the caller's goroutine, so that the servers are still stopped.
func together(work func(daemon int)) {
	var crowd sync.WaitGroup
	failed, fail := context.WithCancelCause(context.Background())
	defer fail(nil)
	for daemon := range daemons {
		crowd.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					fail(fmt.Errorf("daemon %d: %v", daemon, fault))
				}
			}()
			work(daemon)
		})
	}
	crowd.Wait()
	check(context.Cause(failed))
}

// cpuTime includes that of the children that have ended.
func cpuTime(pids ...int) (sum time.Duration) {
	const tick = 10 * time.Millisecond
	for _, pid := range pids {
		if stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid)); err == nil {
			_, rest, _ := strings.Cut(string(stat), ") ")
			for _, ticks := range strings.Fields(rest)[11:15] {
				sum += time.Duration(must(strconv.Atoi(ticks))) * tick
			}
		}
	}
	return sum
}

func grouped(n float64) string {
	digits := fmt.Sprintf("%.0f", n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
