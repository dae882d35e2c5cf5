package git

import (
	"cmp"
	"errors"
)

// MaxRead is the size of the largest file that a tree gives out.
const MaxRead = 16 << 20

// ErrTooLarge is the error for reading a larger one.
var ErrTooLarge = errors.New("the file is too large to read")

// A Difference is one file that two trees do not have alike, in content or in mode.
type Difference struct {
	From string `json:"from,omitempty"` // its path in the first, or "" if it was added
	To   string `json:"to,omitempty"`   // its path in the second, or "" if it was deleted

	Link      bool `json:"link,omitzero"`      // on either side
	Submodule bool `json:"submodule,omitzero"` // likewise; one reads as the id of its commit
}

// Path is where the file is, or was.
func (d Difference) Path() string { return cmp.Or(d.To, d.From) }
