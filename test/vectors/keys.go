package vectors

import (
	"crypto/sha3"
	"io"
	"slices"
	"sync"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"
	"github.com/cloudflare/circl/sign/slhdsa"

	"github.com/writ/writ/internal/evidence/falcon"
)

// The keys come from public seeds, so that every build gives the same bytes.
var (
	firstKey, secondKey, strangeKey = lazily(newInstance, "first"), lazily(newInstance, "second"), lazily(newInstance, "strange")
	firstRoot, otherRoot            = lazily(newRoot, "first root"), lazily(newRoot, "other root")
)

func lazily[T any](generate func(string) T, seed string) func() T {
	return sync.OnceValue(func() T { return generate(seed) })
}

func seeded(seed string) io.Reader {
	stream := sha3.NewSHAKE256()
	must(stream.Write([]byte("writ/vectors " + seed)))
	return stream
}

func message(label string, body object) []byte { return []byte(label + "\x00" + canonical(body)) }

// An instance is an ML-DSA-87 key.
type instance struct {
	public  []byte
	private *mldsa87.PrivateKey
}

func newInstance(seed string) *instance {
	public, private, err := mldsa87.GenerateKey(seeded(seed))
	return &instance{must(public, err).Bytes(), private}
}

func (k *instance) id() string { return digest("writ/key-id", string(k.public)) }

func (k *instance) sign(label string, body object) string {
	signature := make([]byte, mldsa87.SignatureSize)
	err := mldsa87.SignTo(k.private, message(label, body), nil, false, signature)
	return encode(must(signature, err))
}

type root struct {
	public    object
	mldsa     *instance
	slhdsa    slhdsa.PrivateKey
	falcon    *falcon.PrivateKey
	envelopes sync.Map // by message, as an SLH-DSA signature takes most of a second
}

func newRoot(seed string) *root {
	public, private, err := slhdsa.GenerateKey(seeded(seed+" slh-dsa"), slhdsa.SHA2_256s)
	r := &root{mldsa: newInstance(seed), slhdsa: must(private, err), falcon: must(falcon.GenerateKey(seeded(seed + " falcon")))}
	r.public = object{
		"ml-dsa-87":         encode(r.mldsa.public),
		"slh-dsa-sha2-256s": encode(must(public.MarshalBinary())),
		"falcon-512":        encode(r.falcon.PublicKey()),
	}
	return r
}

func (r *root) id() string { return digest("writ/root-id", canonical(r.public)) }

// envelope returns the three legs over a body.
func (r *root) envelope(label string, body object) []object {
	signed := message(label, body)
	legs, _ := r.envelopes.LoadOrStore(string(signed), sync.OnceValue(func() []object {
		return []object{
			{"algorithm": "ml-dsa-87", "signature": r.mldsa.sign(label, body)},
			{"algorithm": "slh-dsa-sha2-256s", "signature": encode(must(slhdsa.SignDeterministic(&r.slhdsa, slhdsa.NewMessage(signed), nil)))},
			{"algorithm": "falcon-512", "signature": encode(must(r.falcon.Sign(seeded(string(signed)), signed)))},
		}
	}))
	return slices.Clone(legs.(func() []object)())
}

func anchorOf(roots []*root, revoked ...object) string {
	var public array
	for _, r := range roots {
		public = append(public, r.public)
	}
	return canonical(object{"format": "writ-anchor", "version": 1, "roots": public, "revoked": revoked})
}

func usualAnchor() string { return anchorOf([]*root{firstRoot()}) }

func bothRoots() []*root { return []*root{firstRoot(), otherRoot()} }

func revocation(key string, spared ...string) object { return object{"key": key, "spared": spared} }
