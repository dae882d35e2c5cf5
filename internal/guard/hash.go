package guard

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
)

// maxBound limits the content that one action can be bound to.
const maxBound = 1 << 30

// A BoundFile is a file whose content, when the action was decided, is part of its hash.
type BoundFile struct {
	Path    string `json:"path"`
	Content string `json:"content"` // a keyed digest, or why there is none
}

// A binding is all that the action hash covers, but for the policy.
type binding struct {
	Agent     string          `json:"agent"`
	Tool      string          `json:"tool"`
	Input     string          `json:"input"`
	Dir       string          `json:"dir"`
	Workspace string          `json:"workspace"`
	Files     []BoundFile     `json:"files"`
	Boxed     bool            `json:"boxed"`
	Effects   []action.Effect `json:"effects"` // so that a link or a glob cannot lead elsewhere later
}

func bind(key keys.Key, p Proposal, r *Assessment) (b binding, err error) {
	// Numbers keep their spelling: rounding would give two amounts one hash.
	input := jsontext.Value(p.Input).Clone()
	if input.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)) != nil {
		input = p.Input
	}
	b = binding{Agent: p.Agent, Tool: p.Tool, Input: key.Digest("writ/input", input), Dir: p.Dir, Workspace: p.Workspace}
	_, edits := p.Op.(action.ChangeFiles)
	var files []string
	switch {
	case r.Verdict == policy.Review:
		b.Effects, b.Boxed, files = r.analysis.Effects, r.Boxed, slices.Clone(r.analysis.Bound)
		// What it copies, feeds to a program or overwrites is part of what the operator approves.
		for _, e := range b.Effects {
			if (e.Kind == action.Read || e.Kind == action.Write) && r.Shell && e.Target != "" && !e.Has(action.NamesOnly) && !e.Has(action.Recursive) {
				files = append(files, e.Target)
			}
		}
	case r.Verdict == policy.Allow && edits:
		files = r.analysis.Bound
	}
	b.Files, err = digestFiles(key, files)
	return b, err
}

func digestFiles(key keys.Key, paths []string) (files []BoundFile, err error) {
	budget := int64(maxBound)
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		file := BoundFile{Path: path}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			file.Content = "absent"
		// Those of /proc and /sys differ at each read.
		case !info.Mode().IsRegular() || action.Within("/proc", path) || action.Within("/sys", path):
			file.Content = "not a plain file"
		case info.Size() > budget:
			return nil, fmt.Errorf("an approval cannot be bound to more than %d MB of files, and %s is past that", maxBound>>20, path)
		default:
			budget -= info.Size()
			h := key.Hash("writ/content")
			if err := copyFile(h, path, info.Size()); errors.Is(err, fs.ErrPermission) {
				file.Content = "unreadable"
			} else if err != nil {
				return nil, err
			} else {
				file.Content = hex.EncodeToString(h.Sum(nil))
			}
		}
		files = append(files, file)
	}
	return files, nil
}

func (b binding) digest(key keys.Key) (string, error) {
	data, err := canon.Marshal(b)
	return key.Digest("writ/binding", data), err
}

// actionHash joins the digests of a binding and a policy. Both are hexadecimal,
// so this is already canonical JSON.
func actionHash(key keys.Key, binding, policy string) string {
	return key.Digest("writ/action", []byte(`{"binding":"`+binding+`","policy":"`+policy+`"}`))
}
