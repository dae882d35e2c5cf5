package trace

import (
	"cmp"
	"fmt"
)

// MaxDepth is how deeply constructs may lie within one another.
const MaxDepth = 200

// ErrTooDeep reports a command that is nested past MaxDepth.
var ErrTooDeep = fmt.Errorf("the command is nested more than %d deep", MaxDepth)

// Work is counted in steps, not time, so that the result depends on the input
// alone. A step is about one simple command or one path.
const (
	carefulSteps = 20_000
	totalSteps   = 100_000

	stepsPerQuestion = 250
	freeVisits       = 4
	bytesPerStep     = 256
	bytesPerName     = 4
)

type budget struct {
	spent   int // in bytes
	depth   int
	prepaid int   // bytes of the command's own text that cost nothing to go over
	refusal error // the limit that the command is past
}

// Step counts one step, and reports whether the walk may go on.
func (b *budget) Step() bool {
	b.spent += bytesPerStep
	return b.spent < totalSteps*bytesPerStep && b.refusal == nil
}

// Ask counts a question to git, and reports whether there is still room for one.
func (b *budget) Ask() bool {
	if b.Hurried() {
		return false
	}
	b.spent += stepsPerQuestion * bytesPerStep
	return true
}

// Spend counts the work of handling so many bytes of text.
func (b *budget) Spend(bytes int) { b.spent += bytes }

// Visit counts going over part of the command's own text. Doing so a few times is free.
func (b *budget) Visit(bytes int) {
	free := min(bytes, b.prepaid)
	b.prepaid -= free
	b.Spend(bytes - free)
}

// Hurried reports that proof has been given up. The walk then goes on only to
// look for what is evident, and should do nothing that multiplies work.
func (b *budget) Hurried() bool { return b.spent >= carefulSteps*bytesPerStep || b.refusal != nil }

// Enter goes one level down, and reports whether it could. If so, call Leave.
func (b *budget) Enter() bool {
	if b.depth > MaxDepth {
		b.Refuse(ErrTooDeep)
	}
	if b.refusal != nil {
		return false
	}
	b.depth++
	return true
}

// Leave goes back up a level.
func (b *budget) Leave() { b.depth-- }

// Refuse records that the command is past a limit, and ends the walk.
func (b *budget) Refuse(limit error) { b.refusal = cmp.Or(b.refusal, limit) }
