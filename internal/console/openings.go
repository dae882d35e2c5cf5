package console

import (
	"slices"
	"sync"
)

// maxOpenings is how many folders' variables are kept.
const maxOpenings = 32

// openings are the last from each folder, since each project has variables of its own. The zero value is ready.
type openings struct {
	mu  sync.Mutex
	all []Opening // newest first, and replaced whole
}

func (o *openings) add(opening Opening) {
	o.mu.Lock()
	defer o.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(o.all), func(old Opening) bool { return old.Dir == opening.Dir })
	o.all = slices.Insert(others[:min(len(others), maxOpenings-1)], 0, opening)
}

// newest returns the last one that fits, or an empty one.
func (o *openings) newest(fits func(Opening) bool) Opening {
	o.mu.Lock()
	all := o.all
	o.mu.Unlock()
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i]
	}
	return Opening{}
}

func (c *Console) lastOpening() Opening {
	return c.openings.newest(func(Opening) bool { return true })
}

func (c *Console) openingIn(workspace string) Opening {
	return c.openings.newest(func(o Opening) bool { return c.Guard.WorkspaceOf(o.Dir) == workspace })
}
