package format

import (
	"errors"
	"slices"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/cloudflare/circl/sign/slhdsa"

	"github.com/writ/writ/verify/falcon"
)

// An InstanceKey is an ML-DSA-87 public key.
type InstanceKey []byte

// ID names the key.
func (k InstanceKey) ID() Hash { return KeyID.Digest(k) }

// Signed reports whether signature is this key's, over body under the label.
func (k InstanceKey) Signed(label Label, body any, signature []byte) bool {
	return verifyMLDSA(k, label.Message(Encode(body)), signature)
}

// A Root is the public half of an authority: one key for each of three
// algorithms, so that a break of any two forges nothing.
type Root struct {
	Falcon []byte `json:"falcon-512"`
	MLDSA  []byte `json:"ml-dsa-87"`
	SLHDSA []byte `json:"slh-dsa-sha2-256s"`
}

// ID names the root.
func (r Root) ID() Hash { return RootID.Digest(Encode(r)) }

const slhdsaKeySize, slhdsaSignatureSize = 64, 29_792

func (r *Root) check() error {
	if len(r.Falcon) != falcon.PublicKeySize || len(r.MLDSA) != mldsa87.PublicKeySize || len(r.SLHDSA) != slhdsaKeySize {
		return errors.New("one of a root's keys has the wrong length")
	}
	return nil
}

// Algorithms names an envelope's legs, in their order.
var Algorithms = []string{"ml-dsa-87", "slh-dsa-sha2-256s", "falcon-512"}

// A Leg is one of a root's three signatures.
type Leg struct {
	Algorithm string `json:"algorithm"`
	Signature []byte `json:"signature"`
}

// An Envelope is a root's signature.
type Envelope = List[Leg]

// Check returns nil only if all three legs are there, and each is the root's over body under the label.
func (r Root) Check(label Label, body any, legs Envelope) error {
	if !slices.EqualFunc(legs, Algorithms, func(leg Leg, algorithm string) bool { return leg.Algorithm == algorithm }) {
		return IncompleteEnvelope
	}
	message := label.Message(Encode(body))
	if verifyMLDSA(r.MLDSA, message, legs[0].Signature) && verifySLHDSA(r.SLHDSA, message, legs[1].Signature) &&
		falcon.Verify(r.Falcon, message, legs[2].Signature) {
		return nil
	}
	return BadRootSignature
}

func verifyMLDSA(publicKey, message, signature []byte) bool {
	var key mldsa87.PublicKey
	return len(signature) == mldsa87.SignatureSize && key.UnmarshalBinary(publicKey) == nil && mldsa87.Verify(&key, message, nil, signature)
}

func verifySLHDSA(publicKey, message, signature []byte) bool {
	key := slhdsa.PublicKey{ID: slhdsa.SHA2_256s}
	return len(signature) == slhdsaSignatureSize && key.UnmarshalBinary(publicKey) == nil && slhdsa.Verify(&key, slhdsa.NewMessage(message), signature, nil)
}
