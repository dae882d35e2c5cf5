package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/shell/value"
)

// repeat returns the worlds that can follow any number of rounds, none included.
func (w *walker) repeat(in worlds, round func(worlds) worlds) worlds {
	for n := 0; ; n++ {
		next := in.or(w.gathering(func() worlds { return round(in) }))
		if n > 0 {
			// Merging can only lose knowledge, so the rounds soon stop changing anything.
			next = next.merged()
		}
		if w.Hurried() || slices.EqualFunc(next, in, world.equal) {
			return next
		}
		in = next
	}
}

// gathering adds the worlds that break, continue and return leave from. They
// stay on the list, as a jump may be bound for a loop further out.
func (w *walker) gathering(walk func() worlds) worlds {
	outer := w.jumped
	w.jumped = nil
	after := walk().or(w.jumped)
	w.jumped = outer.or(w.jumped)
	return after
}

func (w *walker) while(f frame, loop *syntax.WhileClause, in worlds) outcome {
	return eitherWay(w.repeat(in, func(in worlds) worlds {
		tested := w.list(f, loop.Cond, in)
		entering := tested.ok
		if loop.Until {
			entering = tested.failed
		}
		return tested.all().or(w.list(f, loop.Do, entering).all())
	}))
}

func (w *walker) forLoop(f frame, loop *syntax.ForClause, in worlds) outcome {
	if loop.Select {
		w.unknown(f, loop, "select takes its choice later")
	}
	body := func(in worlds) worlds { return w.list(f, loop.Do, in).all() }
	if header, counted := loop.Loop.(*syntax.CStyleLoop); counted {
		w.needsBash(f, header)
		step := func(in worlds, expr syntax.ArithmExpr) worlds {
			return w.evaluate(f, in, func(x *expander) { x.calculate(header, expr) })
		}
		return eitherWay(w.repeat(step(in, header.Init), func(in worlds) worlds {
			return step(body(step(in, header.Cond)), header.Post)
		}))
	}
	var after worlds
	for _, at := range in {
		after = after.or(w.forEach(f, loop.Loop.(*syntax.WordIter), at, body))
	}
	return eitherWay(after)
}

func (w *walker) forEach(f frame, header *syntax.WordIter, at world, body func(worlds) worlds) worlds {
	x := expander{walker: w, frame: f, world: at}
	items := at.list(positional)
	if header.InPos.IsValid() {
		items = x.fields(header.Items)
	}
	if len(items) == 0 {
		items = []value.Value{{Splits: true}}
	}
	state := worlds{x.world}
	var broken worlds
	for _, item := range items {
		many := item.Splits
		item.Splits = false
		round := func(in worlds) worlds {
			return body(w.evaluate(f, in, func(x *expander) { x.assign(header, header.Name.Value, item) }))
		}
		if many {
			state = w.repeat(state, round)
		} else if next := w.gathering(func() worlds { return round(state) }); len(next) > 0 {
			state = next
		}
		if broken = broken.or(w.jumped); w.Hurried() {
			break
		}
	}
	// A glob may match less than it seems to, so the loop may not run at all.
	return state.or(broken).or(worlds{x.world})
}
