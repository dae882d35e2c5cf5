package snapshot

// A cursor holds open the folders on the way to one, so that moving to a
// neighbour opens few. Its zero value is above the roots.
type cursor struct {
	rights uint16
	open   []stop
}

type stop struct {
	name  string
	dir   handle
	leave func()
}

func (c *cursor) moveTo(folder Path) (handle, error) {
	names, dir, shared := folder.names(), top, 0
	for ; shared < min(len(names), len(c.open)) && c.open[shared].name == names[shared]; shared++ {
		dir = c.open[shared].dir
	}
	c.backTo(shared)
	for _, name := range names[shared:] {
		st, err := dir.stat(name)
		if err != nil {
			return dir, err
		}
		next := stop{name: name}
		if next.dir, next.leave, err = dir.enter(name, st, c.rights); err != nil {
			return dir, err
		}
		c.open, dir = append(c.open, next), next.dir
	}
	return dir, nil
}

func (c *cursor) backTo(depth int) {
	for len(c.open) > depth {
		last := len(c.open) - 1
		c.open[last].leave()
		c.open = c.open[:last]
	}
}

// List returns the names that a folder holds now.
func List(folder Path) ([]string, error) {
	c := cursor{rights: toList}
	defer c.backTo(0)
	dir, err := c.moveTo(folder)
	if err != nil {
		return nil, err
	}
	return dir.names()
}
