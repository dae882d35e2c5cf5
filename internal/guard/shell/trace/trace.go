// Package trace gathers the effects of one command as it is walked. It follows
// data through the files that the command writes, and bounds the work done.
package trace

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

const (
	// maxItemised is how many effects come before plain reads are summed up.
	maxItemised = 64
	// maxEffects is how many come before only new sorts of effect are kept.
	maxEffects  = 256
	maxBound    = 256
	maxCommands = 4096
	maxTarget   = 4096
)

// A Trace is the analysis of one command, so far.
type Trace struct {
	// Scene shows the links that the command has made, as well as those on disk.
	Scene *action.Scene

	analysis   action.Analysis
	sorts      map[string]bool        // the sorts of effect seen since maxEffects
	stored     map[string]value.Value // what the command has put in each file
	noted      map[string]bool        // the commands listed so far
	away       map[string]bool        // the sources that may run in an unknown or temporary folder
	documents  []value.Value          // here-documents not yet seen to reach a file
	veil       string                 // the source of the command that runs the written script being walked
	inputs     []input
	view       view
	lastWalked *value.Listing
	budget
}

// New starts the trace of a command of so many bytes.
func New(scene *action.Scene, size int) *Trace {
	t := &Trace{noted: map[string]bool{}, away: map[string]bool{}, budget: budget{prepaid: freeVisits * size}}
	t.view = view{Files: scene.Files, scene: *scene, budget: &t.budget}
	t.Scene = &t.view.scene
	t.Scene.Files = &t.view
	return t
}

// A Site is the part of a command that has an effect, and the folder that it runs in.
type Site struct {
	Dir             string // empty if unknown
	Command, Source string
}

// Mark returns the present end of the trace, for [Trace.Insert].
func (t *Trace) Mark() int { return len(t.analysis.Effects) }

// Add records an effect.
func (t *Trace) Add(at Site, e action.Effect) { t.Insert(t.Mark(), at, e) }

// Unknown records that something cannot be followed, and why.
func (t *Trace) Unknown(at Site, why string) {
	t.Add(at, action.Effect{Kind: action.Unknown, Note: why})
}

// Connect records a use of the network, into which the given taint flows.
// Every name for this machine's loopback becomes "localhost".
func (t *Trace) Connect(at Site, host string, sent value.Taint, traits ...action.Trait) {
	if address, err := netip.ParseAddr(host); err == nil && (address.IsLoopback() || address.IsUnspecified()) {
		host = "localhost"
	}
	e := action.Effect{Kind: action.Network, Target: host}.With(traits...)
	if sent.Has(value.Confidential) {
		e = e.With(action.CarriesSecret)
	}
	t.Add(at, e)
}

// Insert records an effect ahead of those recorded since the mark.
func (t *Trace) Insert(mark int, at Site, e action.Effect) {
	e.Command, e.Source, e.Note = at.Command, at.Source, value.Clip(e.Note)
	if t.veil != "" {
		e = t.veiled(e)
	}
	if len(e.Target) > maxTarget {
		e.Target = value.Clip(e.Target)
	}
	if t.Mark() >= maxItemised && routine(e) {
		e = t.summary(e)
	}
	if t.Mark() >= maxEffects && !t.newSort(e) {
		if routine(e) {
			return
		}
		e = action.Effect{Kind: action.Unknown, Note: "the command has too many effects to list"}
	}
	if !slices.ContainsFunc(t.analysis.Effects, func(old action.Effect) bool { return same(old, e) }) {
		t.analysis.Effects = slices.Insert(t.analysis.Effects, mark, e)
	}
}

// RanUnproven reports whether, since the mark, this source has run programs and proved none.
func (t *Trace) RanUnproven(mark int, source string) (ran bool) {
	for _, e := range t.analysis.Effects[mark:] {
		if e.Kind == action.Execute && e.Source == source {
			if ran = true; e.Has(action.Reader) || e.Has(action.Modelled) {
				return false
			}
		}
	}
	return ran
}

// Brand gives a trait to each connection that a command has made since a mark.
func (t *Trace) Brand(mark int, at Site, trait action.Trait) {
	for i, e := range t.analysis.Effects[mark:] {
		if e.Kind == action.Network && e.Command == at.Command {
			t.analysis.Effects[mark+i] = e.With(trait)
		}
	}
}

// Since reports whether an effect recorded since the mark passes a test.
func (t *Trace) Since(mark int, test func(action.Effect) bool) bool {
	return slices.ContainsFunc(t.analysis.Effects[mark:], test)
}

// Away reports whether a part of the command may run in an unknown or temporary folder, here or on a path walked earlier.
func (t *Trace) Away(at Site) bool {
	if zone := t.Scene.Zone(at.Dir); zone == action.Temp || zone == action.Anywhere {
		t.away[at.Source] = true
	}
	return t.away[at.Source]
}

func routine(e action.Effect) bool {
	return e.Kind == action.Read && e.Zone == action.Workspace && !e.Has(action.Guard) ||
		e.Kind == action.Execute && len(e.Traits) == 1 && e.Has(action.Reader)
}

func (t *Trace) summary(e action.Effect) action.Effect {
	if e.Kind == action.Execute {
		return action.Effect{Kind: e.Kind, Target: e.Target, Zone: e.Zone, Traits: e.Traits}
	}
	sum := action.Effect{Kind: e.Kind, Target: t.Scene.Workspace, Zone: e.Zone, Note: "more files, none of them secret"}
	return sum.With(action.Recursive)
}

func (t *Trace) newSort(e action.Effect) bool {
	sort := fmt.Sprint(e.Kind, e.Zone, e.Traits)
	if t.sorts[sort] {
		return false
	}
	if t.sorts == nil {
		t.sorts = map[string]bool{}
	}
	t.sorts[sort] = true
	return true
}

func same(a, b action.Effect) bool {
	return a.Kind == b.Kind && a.Target == b.Target && a.Command == b.Command && a.Note == b.Note &&
		a.Zone == b.Zone && slices.Equal(a.Traits, b.Traits)
}

// Bind records that a file's present content decides what the command does.
func (t *Trace) Bind(at Site, path value.Value) {
	file, ok := t.Resolve(at.Dir, path)
	switch {
	case !ok || slices.Contains(t.analysis.Bound, file):
	case len(t.analysis.Bound) == maxBound:
		t.Unknown(Site{}, "the command names too many files to bind an approval to them all")
	default:
		t.analysis.Bound = append(t.analysis.Bound, file)
	}
}

// Command records that a simple command is run.
func (t *Trace) Command(line string) {
	switch {
	case t.noted[line]:
	case len(t.noted) == maxCommands:
		t.Unknown(Site{}, "the command runs too many others to list")
	default:
		t.noted[line] = true
		t.analysis.Commands = append(t.analysis.Commands, line)
	}
}

// Analysis returns the result. Past a limit it fails, and gives only the Contents.
func (t *Trace) Analysis() (action.Analysis, error) {
	if t.analysis.Contents = apart(t.analysis.Contents); t.refusal != nil {
		return action.Analysis{Contents: t.analysis.Contents}, t.refusal
	}
	if t.Hurried() {
		t.Unknown(Site{}, "the command does too much to follow it all")
	}
	return t.analysis, nil
}

// Refused reports whether the command is past a limit.
func (t *Trace) Refused() bool { return t.refusal != nil }
