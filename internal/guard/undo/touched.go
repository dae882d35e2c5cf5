package undo

import "slices"

// maxNamed is the most paths that a step may have changed for [Journal.Touched] to name them.
const maxNamed = 200

// A Touch is a step and the paths that it changed.
type Touch struct {
	*Step
	Items []Item // each with the verb that would put it back; none if there are too many
}

// Touched returns those of some steps that are still kept, by id. It looks at no file of the
// workspace, and holds its store for one step at a time, so that it keeps no action waiting.
func (j *Journal) Touched(root string, ids []string) (map[string]Touch, error) {
	steps, err := loadSteps(j.ledger, root, ids...)
	touches := map[string]Touch{}
	for _, step := range steps {
		if !slices.Contains(ids, step.ID) || !step.mayHaveChanged() {
			continue
		}
		touch := Touch{Step: step}
		if !step.Unfinished && step.Changed <= maxNamed {
			// A step that has just been pruned goes without names.
			_ = j.within(root, func(w *workspace) error {
				changes, err := w.changes(step.before, step.after)
				for _, change := range changes {
					touch.Items = append(touch.Items, w.item(change.Path, change.To, change.From))
				}
				return err
			})
		}
		touches[step.ID] = touch
	}
	return touches, err
}
