package guard

import (
	"time"

	"github.com/writ/writ/internal/guard/action"
)

// maxLatched ends the hold of a call whose result never comes.
const maxLatched = 10 * time.Second

// steadily rules on a call with its paths held still. A file tool runs outside
// the box, where a background job could otherwise swap a link under it between
// the verdict and the use. The hold lasts until the tool's result.
func (g *Guard) steadily(call Call, rule func() (Ruling, error)) (Ruling, error) {
	switch call.Action.Op.(type) {
	case action.ReadFile, action.ListFiles, action.SearchFiles, action.ChangeFiles:
	default:
		return rule()
	}
	release, err := g.Latch.Hold()
	if err != nil {
		return Ruling{}, err
	}
	time.AfterFunc(maxLatched, release)
	ruling, err := rule()
	if err == nil && (ruling.Permits() || ruling.Route == Prompted) {
		g.latched.put(callKey(call.Run.ID, call.ID), release)
	} else {
		release()
	}
	return ruling, err
}

func (g *Guard) unlatch(run, call string) {
	if release, ok := g.latched.take(callKey(run, call)); ok {
		release()
	}
}
