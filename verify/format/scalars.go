package format

import (
	"crypto/sha3"
	"encoding/hex"
	"fmt"
	"regexp"
	"time"
)

// HashSize is the length of a SHA3-384.
const HashSize = 48

// A Hash is a SHA3-384 in lower-case hexadecimal.
type Hash string

// A Name is a short identifier that is safe to print.
type Name string

// A Time is UTC at one length, so that times compare as text.
type Time string

// TimeLayout is the spelling of a [Time].
const TimeLayout = "2006-01-02T15:04:05.000000Z"

// TimeOf spells a time.
func TimeOf(t time.Time) Time { return Time(t.UTC().Format(TimeLayout)) }

// IsTime reports whether text has the form of a [Time].
func IsTime(text []byte) bool {
	const form = "0000-00-00T00:00:00.000000Z"
	if len(text) != len(form) {
		return false
	}
	for i, c := range text {
		if c != form[i] && (form[i] != '0' || c < '0' || c > '9') {
			return false
		}
	}
	return true
}

var (
	hashForm = regexp.MustCompile(`^[0-9a-f]{96}$`)
	nameForm = regexp.MustCompile(`^[A-Za-z0-9(][A-Za-z0-9._+()-]{0,127}$`)
)

// UnmarshalText refuses what is not a hash.
func (h *Hash) UnmarshalText(text []byte) error {
	return assign(h, text, hashForm.Match(text), "96 lower-case hexadecimal digits")
}

// UnmarshalText refuses what is not a name.
func (n *Name) UnmarshalText(text []byte) error {
	return assign(n, text, nameForm.Match(text), "a name of up to 128 ASCII letters, digits, dots, hyphens and underscores")
}

// UnmarshalText refuses what is not a time.
func (t *Time) UnmarshalText(text []byte) error {
	return assign(t, text, IsTime(text), "a time like "+TimeLayout)
}

func assign[T ~string](to *T, text []byte, fits bool, wanted string) error {
	if !fits {
		return fmt.Errorf("%.40q is not %s", text, wanted)
	}
	*to = T(text)
	return nil
}

// A Label keeps one use of a digest or a signature from passing for another.
type Label string

// The labels of signatures, and then those of digests.
const (
	CommissionLabel  Label = "writ/commission"
	CheckpointLabel  Label = "writ/checkpoint"
	ClaimLabel       Label = "writ/claim"
	StatementLabel   Label = "writ/statement"
	EnrolmentLabel   Label = "writ/enrolment"
	ReservationLabel Label = "writ/reservation"
	VoteLabel        Label = "writ/vote"
	WitnessLabel     Label = "writ/witness"
	ManifestLabel    Label = "writ/manifest"

	CommissionID      Label = "writ/commission-id"
	CheckpointID      Label = "writ/checkpoint-id"
	RootID            Label = "writ/root-id"
	KeyID             Label = "writ/key-id"
	Selection         Label = "writ/selection"
	PolicyDigestLabel Label = "writ/policy"
	PlanDigest        Label = "writ/plan"
	BasisDigest       Label = "writ/basis"
	StatementID       Label = "writ/statement-id"
	ConflictID        Label = "writ/conflict-id"
	ManifestID        Label = "writ/manifest-id"
	CatalogueID       Label = "writ/catalogue"
	IntentID          Label = "writ/intent"
	FileDigest        Label = "writ/file"
)

// Message returns what is signed or hashed for data under the label.
func (l Label) Message(data []byte) []byte { return append(append([]byte(l), 0), data...) }

// Start begins a digest of what will be written to it.
func (l Label) Start() *sha3.SHA3 {
	h := sha3.New384()
	_, _ = h.Write(l.Message(nil))
	return h
}

// Digest hashes data under the label.
func (l Label) Digest(data []byte) Hash {
	h := l.Start()
	_, _ = h.Write(data)
	return HashOf(h.Sum(nil))
}

// HashOf spells a finished hash.
func HashOf(sum []byte) Hash { return Hash(hex.EncodeToString(sum)) }
