package draft

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/writ/writ/internal/host/saved"
	"github.com/writ/writ/verify/format"
)

// A rootRef names a root by its id, or by its anchor's file.
type rootRef struct {
	ID     scalar `yaml:"id"`
	Anchor scalar `yaml:"anchor"`
}

func (r *reader) root(ref rootRef) (id format.Hash) {
	switch {
	case ref.ID.given() == ref.Anchor.given():
		r.fail(ref.ID, "name the root by either its id or its anchor, the file from `writ root anchor`")
	case ref.ID.given():
		r.parse("id", ref.ID, &id)
	default:
		path := ref.Anchor.text
		if !filepath.IsAbs(path) {
			path = filepath.Join(filepath.Dir(r.path), path)
		}
		var err error
		id, err = anchoredRoot(path)
		r.check(ref.Anchor, err)
	}
	return id
}

func anchoredRoot(path string) (format.Hash, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > format.MaxAnchor) {
		return "", fmt.Errorf("%s is not a plain file of an anchor's size", path)
	}
	file, err := saved.ReadFile(path)
	if err != nil {
		return "", err
	}
	// The decoder's own error could quote a root's secrets.
	anchor, err := format.ParseAnchor(file)
	if err != nil {
		return "", fmt.Errorf("%s is not an anchor: `writ root anchor KEY -o FILE` writes one", path)
	} else if len(anchor.Roots) > 1 {
		return "", fmt.Errorf("%s has several roots: give the id of one", path)
	}
	return anchor.Roots[0].ID(), nil
}
