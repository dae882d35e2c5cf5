package census

import "sort"

// landingTimes returns times that never fall. It believes the most commits whose dates are in order, and gives
// each other the time before it, so that one wrong clock, fast or slow, does not move the rest of history.
func landingTimes(mainline []*Commit) []int64 {
	var ends []int                       // for each length of run, the place that ends one earliest
	before := make([]int, len(mainline)) // the place before each in its run
	for i, commit := range mainline {
		length := sort.Search(len(ends), func(n int) bool { return mainline[ends[n]].Committed > commit.Committed })
		if length == len(ends) {
			ends = append(ends, i)
		}
		if ends[length], before[i] = i, -1; length > 0 {
			before[i] = ends[length-1]
		}
	}
	times := make([]int64, len(mainline))
	for at, next := ends[len(ends)-1], len(times); at >= 0; at, next = before[at], at {
		first := at
		if before[at] < 0 {
			first = 0 // those at the start have no time before them
		}
		for i := first; i < next; i++ {
			times[i] = mainline[at].Committed
		}
	}
	return times
}
