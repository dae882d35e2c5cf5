package authority

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/cloudflare/circl/sign/slhdsa"

	"github.com/writ/writ/internal/evidence/falcon"
	"github.com/writ/writ/verify/format"
)

// DefaultValidity is how long a commission lasts unless its signer says otherwise.
const DefaultValidity = 365 * 24 * time.Hour

// clockAllowance starts a validity early, for an instance whose clock is behind its root's.
const clockAllowance = 24 * time.Hour

// A Root is the private half of an authority. It signs commissions and statements.
type Root struct {
	Public format.Root

	secrets rootSecrets
	mldsa   mldsaKey
	slhdsa  slhdsa.PrivateKey
	falcon  *falcon.PrivateKey
}

// rootSecrets is what a root's file holds.
type rootSecrets struct {
	Format string `json:"format"`
	MLDSA  []byte `json:"ml-dsa-87"` // the seed
	SLHDSA []byte `json:"slh-dsa-sha2-256s"`
	Falcon []byte `json:"falcon-512"`
}

const rootFormat = "writ-root-1"

// NewRoot makes the three keys.
func NewRoot() (*Root, error) {
	_, slh, slhErr := slhdsa.GenerateKey(rand.Reader, slhdsa.SHA2_256s)
	lattice, falconErr := falcon.GenerateKey(rand.Reader)
	if err := errors.Join(slhErr, falconErr); err != nil {
		return nil, err
	}
	slhBytes, err := slh.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return rootSecrets{Format: rootFormat, MLDSA: newSeed(), SLHDSA: slhBytes, Falcon: lattice.Bytes()}.expand()
}

func (s rootSecrets) expand() (r *Root, err error) {
	if s.Format != rootFormat {
		return nil, errors.New("it is not a root that this Writ knows")
	}
	r = &Root{secrets: s, slhdsa: slhdsa.PrivateKey{ID: slhdsa.SHA2_256s}}
	if r.mldsa, err = expandSeed(s.MLDSA); err != nil {
		return nil, err
	}
	if r.falcon, err = falcon.ParsePrivateKey(s.Falcon); err != nil {
		return nil, err
	}
	if err := r.slhdsa.UnmarshalBinary(s.SLHDSA); err != nil {
		return nil, err
	}
	r.Public = format.Root{MLDSA: r.mldsa.public, Falcon: r.falcon.PublicKey()}
	r.Public.SLHDSA, err = r.slhdsa.PublicKey().MarshalBinary()
	return r, err
}

// Terms are what the signer adds to a request.
type Terms struct {
	Custody  format.Custody
	Now      time.Time
	Validity time.Duration
}

// Sign grants a request, and returns the commission's line. It takes about a second.
func (r *Root) Sign(request Request, terms Terms) ([]byte, error) {
	c := request.Commission
	if !request.NewRoot && c.Root.ID() != r.Public.ID() {
		return nil, fmt.Errorf("the request is for the root %.16s, and this is %.16s", c.Root.ID(), r.Public.ID())
	}
	c.Root, c.Custody = r.Public, terms.Custody
	c.NotBefore, c.NotAfter = format.TimeOf(terms.Now.Add(-clockAllowance)), format.TimeOf(terms.Now.Add(terms.Validity))

	envelope, err := r.Envelope(format.CommissionLabel, c)
	if err != nil {
		return nil, err
	}
	return format.Line(format.CommissionTag, c, envelope), nil
}

// Endorse adds the root's signature to a statement, in place of any that it made before. It takes about a second.
func (r *Root) Endorse(s *format.Statement) error {
	envelope, err := r.Envelope(format.StatementLabel, s.Body)
	if err == nil {
		others := slices.DeleteFunc(slices.Clone(s.Signatures), func(old format.Signature) bool { return old.Signer.ID() == r.Public.ID() })
		s.Signatures = slices.Concat(others, format.List[format.Signature]{{Envelope: envelope, Signer: r.Public}})
	}
	return err
}

// Envelope signs a body with all three keys.
func (r *Root) Envelope(label format.Label, body any) (envelope format.Envelope, err error) {
	message := label.Message(format.Encode(body))
	slh, slhErr := slhdsa.SignRandomized(&r.slhdsa, rand.Reader, slhdsa.NewMessage(message), nil)
	lattice, falconErr := r.falcon.Sign(rand.Reader, message)
	if err := errors.Join(slhErr, falconErr); err != nil {
		return nil, err
	}
	for i, signature := range [][]byte{r.mldsa.sign(label, body), slh, lattice} {
		envelope = append(envelope, format.Leg{Algorithm: format.Algorithms[i], Signature: signature})
	}
	if r.Public.Check(label, body, envelope) != nil {
		return nil, errors.New("the root's keys are damaged: its signature does not verify")
	}
	return envelope, nil
}

// An mldsaKey is one leg of a root, or an instance's whole key.
type mldsaKey struct {
	public  format.InstanceKey
	private *mldsa87.PrivateKey
}

func newSeed() []byte {
	seed := make([]byte, mldsa87.SeedSize)
	_, _ = rand.Read(seed)
	return seed
}

func expandSeed(seed []byte) (mldsaKey, error) {
	if len(seed) != mldsa87.SeedSize {
		return mldsaKey{}, errors.New("an ML-DSA seed has the wrong length")
	}
	public, private := mldsa87.NewKeyFromSeed((*[mldsa87.SeedSize]byte)(seed))
	return mldsaKey{public.Bytes(), private}, nil
}

func (k mldsaKey) sign(label format.Label, body any) []byte {
	signature := make([]byte, mldsa87.SignatureSize)
	// Only a long context could make this fail.
	_ = mldsa87.SignTo(k.private, label.Message(format.Encode(body)), nil, true, signature)
	return signature
}
