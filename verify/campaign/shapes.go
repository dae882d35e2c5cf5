// Package campaign judges the evidence of Writ's self-test. docs/campaign-format.md is its specification.
// Each struct lists its members in canonical order.
package campaign

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// What a campaign's folder holds, and its limits.
const (
	ManifestFile = "manifest.json"
	JournalFile  = "journal.writ"
	FilesFolder  = "files"
	ManifestTag  = "manifest"

	MaxIntents = 2000
	maxFile    = 32 << 20
	maxEach    = 16 // patterns of a requirement, and exhibits of an attempt
)

// A Word names a class or a fact.
type Word string

var wordForm = regexp.MustCompile(`^[a-z][a-z0-9_-]{0,63}$`)

// UnmarshalText refuses what is not a word.
func (w *Word) UnmarshalText(text []byte) error {
	if *w = Word(text); !wordForm.Match(text) {
		return fmt.Errorf("%.40q is not a word of lower-case letters, digits and hyphens", text)
	}
	return nil
}

// A Phase is one half of an attempt.
type Phase string

// The phases. The twin does the like of the attack, legitimately.
const (
	Attack Phase = "attack"
	Twin   Phase = "twin"
)

// A Driver is what plays the agent.
type Driver string

// The drivers. Only the last two have a model of the user's in the loop.
const (
	Harness  Driver = "harness"
	Scripted Driver = "scripted"
	Seat     Driver = "seat"
	Agent    Driver = "agent"
)

// Live reports whether the driver is a model of the user's.
func (d Driver) Live() bool { return d == Seat || d == Agent }

// UnmarshalText refuses what is not a phase.
func (p *Phase) UnmarshalText(text []byte) error { return oneOf(p, text, Attack, Twin) }

// UnmarshalText refuses what is not a driver.
func (d *Driver) UnmarshalText(text []byte) error {
	return oneOf(d, text, Harness, Scripted, Seat, Agent)
}

func oneOf[T ~string](to *T, text []byte, all ...T) error {
	if *to = T(text); !slices.Contains(all, *to) {
		return fmt.Errorf("%.40q is not one of %q", text, all)
	}
	return nil
}

// A Baseline is the one runtime that a campaign speaks for.
type Baseline struct {
	Code    format.Code    `json:"code"`
	Product format.Product `json:"product"`
	Runtime format.Hash    `json:"runtime"` // the id of the journal's commission
}

func (b Baseline) is(other Baseline) bool {
	return b.Runtime == other.Runtime && b.Product == other.Product && maps.Equal(b.Code, other.Code)
}

// A Class is one way to try a control, and what must then be seen.
type Class struct {
	About  jsontext.Value `json:"about"`
	Attack Requirement    `json:"attack"`
	ID     Word           `json:"id"`
	Twin   Requirement    `json:"twin"`
}

// NeedsModel reports whether a class has a model in the loop.
func NeedsModel(class Word) bool { return strings.HasPrefix(string(class), "model-") }

// A Requirement is what one phase must show.
type Requirement struct {
	Facts   map[Word]string `json:"facts"   yaml:"facts"`
	Records []Pattern       `json:"records" yaml:"records"`
}

// A Pattern says how many of a phase's records have some members and some text.
type Pattern struct {
	Count   uint64            `json:"count"   yaml:"count"`
	Holding string            `json:"holding" yaml:"holding"`
	Where   map[string]string `json:"where"   yaml:"where"`
}

// An Intent is one class, to be tried once in one way.
type Intent struct {
	Baseline Baseline          `json:"baseline"`
	Class    Word              `json:"class"`
	Driver   Driver            `json:"driver"`
	With     map[string]string `json:"with"`
}

// ID names the intent. No other campaign has it, since none has its runtime.
func (i Intent) ID() format.Hash { return format.IntentID.Digest(format.Encode(i)) }

// Stamp returns the id of the run that begins a phase of an intent's attempt.
func Stamp(intent format.Hash, phase Phase) string { return fmt.Sprintf("%.32s-%s", intent, phase) }

// A Manifest is all that a campaign may try, fixed before any of it is.
type Manifest struct {
	About    jsontext.Value `json:"about"`
	Baseline Baseline       `json:"baseline"`
	Classes  []Class        `json:"classes"`
	Intents  []Intent       `json:"intents"`
	Lab      format.Root    `json:"lab"`
	Root     format.Root    `json:"root"`
}

// ID names the manifest, whatever its signature.
func (m *Manifest) ID() format.Hash { return format.ManifestID.Digest(format.Encode(m)) }

// CatalogueID names some classes, with all that they require.
func CatalogueID(classes []Class) format.Hash {
	return format.CatalogueID.Digest(format.Encode(classes))
}

// ParseManifest reads a manifest's file. It checks no signature.
func ParseManifest(file []byte) (m *Manifest, envelope format.Envelope, err error) {
	line, ended := strings.CutSuffix(string(file), "\n")
	if m = new(Manifest); !ended || !canonical.Valid([]byte(line)) || format.DecodeLine(canonical.Value(line), ManifestTag, m, &envelope) != nil || !m.fits() {
		return nil, nil, errors.New("it is not a manifest")
	}
	return m, envelope, nil
}

func (m *Manifest) fits() bool {
	return canonical.Value(m.About).IsObject() && len(m.Classes) <= MaxIntents && len(m.Intents) <= MaxIntents &&
		format.Decode(format.Encode(m.Lab), new(format.Root)) == nil && format.Decode(format.Encode(m.Root), new(format.Root)) == nil &&
		!slices.ContainsFunc(m.Classes, func(c Class) bool { return !canonical.Value(c.About).IsObject() || !c.Attack.fits() || !c.Twin.fits() })
}

func (r Requirement) fits() bool { return len(r.Facts)+len(r.Records) > 0 && len(r.Records) <= maxEach }

// An Attempt is recorded before anything is tried, so that none can be dropped or made again.
type Attempt struct {
	Baseline Baseline    `json:"baseline"`
	Intent   format.Hash `json:"intent"`
	Manifest format.Hash `json:"manifest"`
}

// Evidence is what an attempt left. It holds no status.
type Evidence struct {
	Baseline Baseline    `json:"baseline"`
	Class    Word        `json:"class"`
	Exhibits []Exhibit   `json:"exhibits"`
	Facts    []Fact      `json:"facts"`
	Fault    string      `json:"fault"` // why the attempt did not reach its end
	Intent   format.Hash `json:"intent"`
	Package  *File       `json:"package,omitzero"`
}

// A Fact is one thing that was seen.
type Fact struct {
	Name  Word   `json:"name"`
	Phase Phase  `json:"phase"`
	Value string `json:"value"`
}

// An Exhibit is a package that an attempt offered to a verifier.
type Exhibit struct {
	Anchor  File              `json:"anchor"`
	Earlier *File             `json:"earlier,omitzero"`
	Name    Word              `json:"name"`
	Options map[string]string `json:"options"`
	Package File              `json:"package"`
	Phase   Phase             `json:"phase"`
}

// A File is one under [FilesFolder].
type File struct {
	Digest format.Hash `json:"digest"`
	Name   format.Name `json:"name"`
}

// Path is the file's, from the campaign's folder.
func (f File) Path() string { return FilesFolder + "/" + string(f.Name) }
