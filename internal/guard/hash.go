package guard

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/verify/format"
)

// maxBound limits the content that is read to bind one action.
const maxBound = 256 << 20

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
	Through   string          `json:"through,omitempty"`
	Dir       string          `json:"dir"`
	Workspace string          `json:"workspace"`
	Files     []BoundFile     `json:"files"`
	Boxed     bool            `json:"boxed"`
	Effects   []action.Effect `json:"effects"` // so that a link or a glob cannot lead elsewhere later
	Draw      *format.Draw    `json:"draw,omitzero"`
}

func bind(key keys.Key, p Proposal, r *Assessment) (b binding, err error) {
	if r.inputDigest = p.inputDigest; r.inputDigest == "" {
		r.inputDigest = digestInput(key, p.Input)
	}
	b = binding{Agent: p.Agent, Tool: p.Tool, Input: r.inputDigest, Through: p.Through, Dir: p.Dir, Workspace: p.Workspace, Draw: r.Draw}
	_, edits := p.Op.(action.ChangeFiles)
	var files []string
	switch {
	case r.Verdict == policy.Review:
		b.Effects, b.Boxed, files = r.analysis.Effects, r.Boxed, slices.Clone(r.analysis.Bound)
		// What it copies, feeds to a program or overwrites is part of what the operator approves.
		for _, e := range b.Effects {
			if r.Shell && usesContent(e) {
				files = append(files, e.Target)
			}
		}
	case r.Verdict == policy.Allow && edits:
		files = r.analysis.Bound
	}
	b.Files, err = digestFiles(key, files)
	return b, err
}

func digestInput(key keys.Key, given []byte) string {
	// Numbers keep their spelling: rounding would give two amounts one hash.
	input := jsontext.Value(given).Clone()
	if input.Canonicalize(jsontext.CanonicalizeRawInts(false), jsontext.CanonicalizeRawFloats(false)) != nil {
		input = given
	}
	return key.Digest("writ/input", input)
}

func usesContent(e action.Effect) bool {
	isFile := e.Zone != "" && e.Target != "" && !e.Has(action.Recursive)
	return isFile && e.Kind != action.Delete && e.Kind != action.Execute && !e.Has(action.NamesOnly) && !e.Has(action.Incidental)
}

func digestFiles(key keys.Key, paths []string) (files []BoundFile, err error) {
	budget := int64(maxBound)
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	// The small files, among which are the scripts, get the budget first.
	sizes := map[string]int64{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			sizes[path] = info.Size()
		}
	}
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(sizes[a], sizes[b]) })
	for _, path := range paths {
		file := BoundFile{Path: path}
		info, err := os.Stat(path)
		switch {
		case err != nil:
			file.Content = "absent"
		// Those of /proc and /sys differ at each read.
		case !info.Mode().IsRegular() || fspath.Within("/proc", path) || fspath.Within("/sys", path):
			file.Content = "not a plain file"
		case info.Size() > budget:
			// Only data is this large, and to read it all would outlast the hook.
			file.Content = fmt.Sprintf("%d bytes, changed at %s", info.Size(), info.ModTime().UTC().Format(time.RFC3339Nano))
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
