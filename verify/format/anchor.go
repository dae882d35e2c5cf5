package format

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/verify/canonical"
)

// MaxAnchor limits an anchor's file.
const MaxAnchor = 16 << 20

const anchorFormat = "writ-anchor"

// An Anchor is all that a verifier trusts.
type Anchor struct {
	Format  string           `json:"format"`
	Revoked List[Revocation] `json:"revoked"`
	Roots   List[Root]       `json:"roots"`
	Version int              `json:"version"`
}

// A Revocation withdraws a root or an instance key, but for the checkpoints that had been handed out by then.
type Revocation struct {
	Key    Hash       `json:"key"`
	Spared List[Hash] `json:"spared"`
}

// NewAnchor returns an anchor of these roots.
func NewAnchor(roots ...Root) *Anchor { return &Anchor{Format: anchorFormat, Roots: roots, Version: 1} }

// File returns the anchor as Writ writes it.
func (a *Anchor) File() []byte { return append(Encode(a), '\n') }

func (a *Anchor) check() error {
	switch {
	case a.Format != anchorFormat || len(a.Roots) == 0:
		return errors.New("it names no root of Writ's")
	case a.Version != 1:
		return errors.New("it has a version that this verifier does not know")
	}
	return nil
}

// Root returns the root with this id.
func (a *Anchor) Root(id Hash) (Root, bool) {
	for _, root := range a.Roots {
		if root.ID() == id {
			return root, true
		}
	}
	return Root{}, false
}

// Refuses reports whether a checkpoint rests on one of these keys after it was revoked.
func (a *Anchor) Refuses(checkpoint Hash, keys ...Hash) bool {
	return slices.ContainsFunc(a.Revoked, func(r Revocation) bool {
		return slices.Contains(keys, r.Key) && !slices.Contains(r.Spared, checkpoint)
	})
}

// ByteOrderMark is what some editors put before UTF-8.
const ByteOrderMark = "\uFEFF"

// Tidy makes canonical a JSON file that a person may have saved with any spacing.
func Tidy(file []byte) (canonical.Value, error) {
	if !utf8.Valid(file) {
		return nil, errors.New("it is not UTF-8: save it in that encoding")
	}
	value := jsontext.Value(bytes.TrimPrefix(file, []byte(ByteOrderMark))).Clone()
	err := value.Canonicalize()
	if fault, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("it is not one JSON value, at line %d", 1+bytes.Count(value[:min(int(fault.ByteOffset), len(value))], []byte("\n")))
	}
	if err != nil || !canonical.Valid(value) {
		return nil, errShape
	}
	return canonical.Value(value), nil
}

// ParseAnchor reads an anchor's file.
func ParseAnchor(file []byte) (*Anchor, error) {
	value, err := Tidy(file)
	if err != nil {
		return nil, err
	}
	anchor := new(Anchor)
	return anchor, Decode(value, anchor)
}
