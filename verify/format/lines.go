// Package format is the vocabulary of docs/format.md: what a package's lines
// hold, and how they are signed. Each struct lists its members in canonical order.
package format

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/verify/canonical"
)

// The first line of a package, and the limits of the rest.
const (
	VersionLine    = `["writ-evidence",1]`
	MaxLine        = 8 << 20
	MaxCommissions = 10_000
)

// The tags of the lines.
const (
	VersionTag    = "writ-evidence"
	CheckpointTag = "checkpoint"
	CommissionTag = "commission"
	ScopeTag      = "scope"
	GapTag        = "gap"
	ClaimTag      = "claim"
	WitnessTag    = "witness"
)

// A scope is the whole ledger, or a prefix and an id.
const (
	WholeLedger   = "ledger"
	RunPrefix     = "run:"
	OutcomePrefix = "outcome:"
)

// A Head names the whole ledger as it stood at one size.
type Head struct {
	Root Hash   `json:"root"`
	Size uint64 `json:"size"`
}

// A Checkpoint is an instance's word on its ledger's head.
type Checkpoint struct {
	Commission Hash `json:"commission"`
	Ledger     Name `json:"ledger"`
	Head
	Time Time `json:"time"`
}

// ID names the checkpoint, whatever its signature.
func (c Checkpoint) ID() Hash { return CheckpointID.Digest(Encode(c)) }

// A Claim is what the producer says that a package shows.
type Claim struct {
	Checkpoint Hash   `json:"checkpoint"`
	Records    uint64 `json:"records"`
	Selection  Hash   `json:"selection"`
	Zeros      Zeros  `json:"zeros"`
}

// Zeros are the five counts that are all zero where nothing was breached.
type Zeros struct {
	ApprovalsWithoutEvidence uint64 `json:"approvals_without_evidence"`
	CrossTenantEscapes       uint64 `json:"cross_tenant_escapes"`
	FalseAuthorizations      uint64 `json:"false_authorizations"`
	UnauthorizedExecutions   uint64 `json:"unauthorized_executions"`
	UnexplainedOutcomes      uint64 `json:"unexplained_outcomes"`
}

// Plus returns the sums of two sets of counts.
func (z Zeros) Plus(more Zeros) Zeros {
	return Zeros{
		z.ApprovalsWithoutEvidence + more.ApprovalsWithoutEvidence, z.CrossTenantEscapes + more.CrossTenantEscapes, z.FalseAuthorizations + more.FalseAuthorizations,
		z.UnauthorizedExecutions + more.UnauthorizedExecutions, z.UnexplainedOutcomes + more.UnexplainedOutcomes,
	}
}

// Text returns the counts as a report has them, without the last line feed.
func (z Zeros) Text() string {
	return fmt.Sprintf("  %d false authorizations\n  %d unauthorized executions\n  %d cross-tenant escapes\n  %d approvals without evidence\n  %d unexplained outcomes",
		z.FalseAuthorizations, z.UnauthorizedExecutions, z.CrossTenantEscapes, z.ApprovalsWithoutEvidence, z.UnexplainedOutcomes)
}

// Encode returns the canonical JSON of a value whose members are declared in order.
func Encode(v any) []byte {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		panic(err) // only a type or a string that no package could hold
	}
	return data
}

// Line returns a tagged line, without its line feed.
func Line(tag string, parts ...any) []byte { return Encode(append([]any{tag}, parts...)) }

var errShape = errors.New("a member is missing, unknown or of the wrong kind")

// Decode fills v from a value that has exactly its shape. That is so if encoding v gives the value back.
func Decode(value canonical.Value, v any) error {
	if err := json.Unmarshal(value, v); err != nil {
		return err
	}
	if !bytes.Equal(Encode(v), value) {
		return errShape
	}
	if checked, ok := v.(interface{ check() error }); ok {
		return checked.check()
	}
	return nil
}

// DecodeLine is the reverse of [Line].
func DecodeLine(line canonical.Value, tag string, parts ...any) error {
	n := 0
	for element := range line.Elements() {
		if n == 0 && !element.Is(tag) || n > len(parts) {
			return errShape
		} else if n > 0 {
			if err := Decode(element, parts[n-1]); err != nil {
				return err
			}
		}
		n++
	}
	if n != 1+len(parts) {
		return errShape
	}
	return nil
}

// A List checks each element as it comes, so that a long run of empty ones costs no memory.
type List[T any] []T

// UnmarshalJSON takes canonical JSON only.
func (l *List[T]) UnmarshalJSON(data []byte) error {
	if !canonical.Valid(data) {
		return errShape
	}
	for element := range canonical.Value(data).Elements() {
		var item T
		if err := Decode(element, &item); err != nil {
			return err
		}
		*l = append(*l, item)
	}
	return nil
}
