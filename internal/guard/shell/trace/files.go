package trace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
	"github.com/writ/writ/internal/host/fspath"
)

// A Manner is how far a use of a path reaches.
type Manner struct {
	Recursive bool
	NoFollow  bool
}

// Read records a read of a file, and returns what is known of its content.
func (t *Trace) Read(at Site, path value.Value) value.Value {
	switch path.Form {
	case value.Pipe:
		return value.Value{Text: path.Text, Taint: path.Taint}
	case value.Listed:
		return value.Value{Taint: t.readListed(at, path.Listing, nil)}
	}
	var content value.Value
	for _, e := range t.touch(at, path, action.Access{Kind: action.Read}) {
		content = t.stored[e.Target]
		content.Taint |= taintOf(e)
	}
	return content
}

// List records a read of names and sizes.
func (t *Trace) List(at Site, path value.Value, how Manner) {
	if path.Form == value.Listed {
		t.listListed(at, path.Listing, how)
		return
	}
	t.touch(at, path, action.Access{Kind: action.Read, NamesOnly: true, Recursive: how.Recursive, NoFollow: how.NoFollow})
}

// Search records a read of a file, or of everything in a folder.
func (t *Trace) Search(at Site, path value.Value, how action.Search) (taint value.Taint) {
	if path.Form == value.Listed {
		return t.readListed(at, path.Listing, &how)
	}
	if t.Hurried() || !t.IsDir(at.Dir, path) {
		return t.Read(at, path).Taint
	}
	how.Dir, how.Path = at.Dir, path.Text
	for _, e := range t.Scene.Search(how) {
		t.Add(at, e)
		taint |= taintOf(e)
	}
	return taint | t.Peek(at.Dir, path).Taint
}

// Write records that content is put in a file.
func (t *Trace) Write(at Site, path value.Value, how Manner, content value.Value) {
	effects := t.change(at, path, action.Write, how)
	for _, file := range t.reopened(at.Dir, path) {
		effects = append(effects, t.change(at, value.Of(file), action.Write, how)...)
	}
	if len(effects) > 0 {
		t.filed(content)
	}
	for _, e := range effects {
		t.store(e.Target, content)
	}
}

// Threaten records that a path may be written, if it is one of the guard's. A
// suspicion is no ground for a denial, so the effect is one for a person to judge.
func (t *Trace) Threaten(at Site, path value.Value, why string) {
	if !path.Known() || len(path.Text) > maxTarget || !t.Step() {
		return
	}
	if e, _ := t.Scene.Touch(action.Access{Kind: action.Write, Dir: at.Dir, Path: path.Text}); e.Has(action.Guard) {
		t.Add(at, forReview(e, why))
	}
}

// Move records that git would replace a protected file with a version of its own. A branch
// may rightly differ in its hook settings, so this too is for a person to judge.
func (t *Trace) Move(at Site, file string) {
	if e, ok := t.Scene.Touch(action.Access{Kind: action.Write, Path: file, NoFollow: true}); ok && t.Step() {
		t.Add(at, forReview(e, "git would change this file"))
	}
}

func forReview(e action.Effect, why string) action.Effect {
	e.Traits, e.Note = slices.DeleteFunc(e.Traits, func(trait action.Trait) bool { return trait == action.Guard }), why
	return e.With(action.RunsLater)
}

// Delete records that a path is removed.
func (t *Trace) Delete(at Site, path value.Value, recursive bool) {
	t.change(at, path, action.Delete, Manner{Recursive: recursive, NoFollow: true})
}

// Stain records that a file may receive tainted data, without claiming that it is written.
func (t *Trace) Stain(dir string, path value.Value, taint value.Taint) {
	if file, ok := t.Resolve(dir, path); ok {
		t.store(file, value.Value{Taint: taint})
	}
}

// Peek returns what the command has put in a file, with the taint of all that
// it has put below it. It records nothing.
func (t *Trace) Peek(dir string, path value.Value) value.Value {
	if len(t.stored) == 0 {
		return value.Value{}
	}
	file, _ := t.Resolve(dir, path)
	content := t.stored[file]
	t.Spend(len(t.stored) * bytesPerName)
	for other, held := range t.stored {
		if fspath.Within(file, other) {
			content.Taint |= held.Taint
		}
	}
	return content
}

// store adds to what a file may hold. Nothing is forgotten, as any write may fail.
func (t *Trace) store(file string, content value.Value) {
	if file == "" || content.Taint == 0 && content.Text == "" {
		return
	}
	if old, ok := t.stored[file]; ok {
		t.Spend(len(old.Text))
		content = value.Concat(old, content)
	}
	if t.stored == nil {
		t.stored = map[string]value.Value{}
	}
	if content.Text != "" {
		content.Taint |= value.Filed
	}
	t.stored[file] = content.Blur()
}

func (t *Trace) change(at Site, path value.Value, kind action.Kind, how Manner) []action.Effect {
	access := action.Access{Kind: kind, Recursive: how.Recursive, NoFollow: how.NoFollow}
	if path.Form == value.Listed {
		t.changeListed(at, path.Listing, access)
		return nil
	}
	if folder, all := strings.CutSuffix(path.Text, "/"+value.EveryName); all && path.Form == value.Guessed {
		path.Covers = cmp.Or(path.Covers, folder+"/.")
	}
	if how.Recursive && path.Covers != "" {
		folder := path
		folder.Text = path.Covers
		t.touch(at, folder, action.Access{Kind: kind, Recursive: true})
	}
	return t.touch(at, path, access)
}

// touch records an access to a path, and to the guess at one that is not known.
func (t *Trace) touch(at Site, path value.Value, access action.Access) (effects []action.Effect) {
	if path.Form == value.Pipe || path.Is("") || !t.Step() {
		return nil
	}
	record := func(name, note string) {
		access.Dir, access.Path = at.Dir, name
		if e, ok := t.Scene.Touch(access); ok {
			if note != "" {
				e.Note = note
			}
			t.Add(at, e)
			effects = append(effects, e)
		}
	}
	switch {
	case len(path.Text) > maxTarget:
		record("", "the path is too long to follow")
	case !path.Known():
		record("", path.String()+" is not known until the command runs")
		if path.Form == value.Guessed && path.Text != "" {
			record(path.Text, path.String()+" may come to this")
		}
	case at.Dir == "" && !filepath.IsAbs(path.Text):
		record(path.Text, "the folder is not known until the command runs")
	default:
		record(path.Text, "")
	}
	return effects
}

func taintOf(e action.Effect) value.Taint {
	if e.Kind == action.Secret || e.Has(action.Guard) {
		return value.Secret
	}
	return 0
}
