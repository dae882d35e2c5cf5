package snapshot

// A Change is one path going from one state to another.
type Change struct {
	Path     Path
	From, To Entry
}

// Diff returns what differs between two snapshots, down to each file of a folder
// that came or went. A root that either lacks is not compared.
func (s *Store) Diff(from, to Hash) (changes []Change, err error) {
	var compare func(Change) error
	compare = func(c Change) error {
		if c.From == c.To || c.Path.Rel == "" && (c.From.Kind == Absent || c.To.Kind == Absent) {
			return nil
		}
		if !c.From.Same(c.To) {
			changes = append(changes, c)
		}
		// What is in a folder that was not entered may have been there all along.
		if c.From.Kind == Rebuilt || c.From.Kind == Unsaved {
			return nil
		}
		return s.pairChildren(c, compare)
	}
	err = compare(Change{From: topOf(from), To: topOf(to)})
	return changes, err
}

func (s *Store) pairChildren(c Change, visit func(Change) error) error {
	from, err := s.pack.children(c.From)
	if err != nil {
		return err
	}
	to, err := s.pack.children(c.To)
	for err == nil && len(from)+len(to) > 0 {
		inFrom := len(to) == 0 || len(from) > 0 && from[0].name <= to[0].name
		inTo := len(from) == 0 || len(to) > 0 && to[0].name <= from[0].name
		var pair Change
		var name string
		if inFrom {
			name, pair.From, from = from[0].name, from[0].Entry, from[1:]
		}
		if inTo {
			name, pair.To, to = to[0].name, to[0].Entry, to[1:]
		}
		if pair.From != pair.To {
			pair.Path = c.Path.Child(name)
			err = visit(pair)
		}
	}
	return err
}

// Entries returns all that a snapshot holds.
func (s *Store) Entries(snapshot Hash) (map[Path]Entry, error) {
	entries := map[Path]Entry{}
	var add func(Change) error
	add = func(c Change) error {
		entries[c.Path] = c.To
		return s.pairChildren(c, add)
	}
	return entries, add(Change{To: topOf(snapshot)})
}
