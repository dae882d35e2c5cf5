package council

import (
	"slices"

	"github.com/writ/writ/internal/council/sitting"
)

// minutes are the replies of a sitting's earlier meetings, oldest first.
type minutes []ReplyRecord

// feeds says which stages build on each.
var feeds = map[sitting.Stage][]sitting.Stage{
	sitting.Answering:  {sitting.Critiquing, sitting.Merging, sitting.Checking, sitting.Synthesizing},
	sitting.Critiquing: {sitting.Synthesizing},
	sitting.Extracting: {sitting.Merging, sitting.Checking, sitting.Synthesizing},
	sitting.Merging:    {sitting.Checking, sitting.Synthesizing},
	sitting.Checking:   {sitting.Synthesizing},
}

// recall returns the latest reply to a step's prompt.
func (m minutes) recall(at step, prompt string) (ReplyRecord, bool) {
	for _, reply := range slices.Backward(m) {
		if reply.step == at && reply.Prompt == prompt {
			return reply, true
		}
	}
	return ReplyRecord{}, false
}

// builtOn reports whether a usable reply rests on a failure. Were that call made
// again and answered, later prompts would change, and be paid for twice.
func (m minutes) builtOn(failure ReplyRecord) bool {
	oneWillDo := failure.Stage == sitting.Extracting || failure.Stage == sitting.Merging || failure.Stage == sitting.Synthesizing
	return slices.ContainsFunc(m, func(later ReplyRecord) bool {
		stoodIn := oneWillDo && later.Stage == failure.Stage && later.About == failure.About
		return later.Cause == "" && (stoodIn || slices.Contains(feeds[failure.Stage], later.Stage))
	})
}

func (m minutes) served(seat string) bool {
	return slices.ContainsFunc(m, func(reply ReplyRecord) bool { return reply.Seat == seat && reply.Cause == "" })
}
