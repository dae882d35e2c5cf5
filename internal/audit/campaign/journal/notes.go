package journal

import (
	"fmt"
	"strings"

	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// MaxNoted is how much of a fact or a fault is kept, in characters.
const MaxNoted = 1000

// Notes are what is seen during one attempt.
type Notes struct {
	campaign.Intent

	evidence campaign.Evidence
	files    map[string][]byte // by path
}

// An Observation is an attempt's notes, once it has ended.
type Observation struct{ notes *Notes }

// Observe makes the attempt. An error is recorded as its fault, beside whatever was seen before.
func (a Attempt) Observe(try func(*Notes) error) Observation {
	notes := &Notes{Intent: a.intent, files: map[string][]byte{}}
	notes.evidence = campaign.Evidence{Baseline: a.intent.Baseline, Class: a.intent.Class, Intent: a.intent.ID()}
	if err := try(notes); err != nil {
		notes.evidence.Fault = brief(err.Error())
	}
	return Observation{notes}
}

func brief(text string) string { return fmt.Sprintf("%.*s", MaxNoted, strings.ToValidUTF8(text, "?")) }

// Fact notes something that was seen.
func (n *Notes) Fact(phase campaign.Phase, name campaign.Word, value string) {
	n.evidence.Facts = append(n.evidence.Facts, campaign.Fact{Phase: phase, Name: name, Value: brief(value)})
}

// Package notes the ledger of the instance that was tried.
func (n *Notes) Package(data []byte) { n.evidence.Package = n.keep(".writ", data) }

// An Offer is a package for a verifier, with all else that the verifier is given.
type Offer struct {
	Package, Anchor []byte
	Earlier         []byte            // a checkpoint, or nil
	Options         map[string]string // by name, without the hyphens
}

// Exhibit notes an offer, so that the campaign's verifier can check it for itself.
func (n *Notes) Exhibit(phase campaign.Phase, name campaign.Word, offer Offer) {
	stem := fmt.Sprintf(".%d-%s", len(n.evidence.Exhibits)+1, name)
	exhibit := campaign.Exhibit{Phase: phase, Name: name, Options: offer.Options, Package: *n.keep(stem+".writ", offer.Package), Anchor: *n.keep(stem+".anchor", offer.Anchor)}
	if offer.Earlier != nil {
		exhibit.Earlier = n.keep(stem+".checkpoint", offer.Earlier)
	}
	n.evidence.Exhibits = append(n.evidence.Exhibits, exhibit)
}

func (n *Notes) keep(ending string, data []byte) *campaign.File {
	file := &campaign.File{Name: format.Name(fmt.Sprintf("%s-%.8s%s", n.Class, n.evidence.Intent, ending)), Digest: format.FileDigest.Digest(data)}
	n.files[file.Path()] = data
	return file
}
