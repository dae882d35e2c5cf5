// Package falcon makes Falcon-512 keys and signatures as round 3 (specification
// v1.2) defines them, in the padded encoding that verify/falcon accepts.
//
// It is unaudited and not constant-time: whoever can time it closely may learn the key.
//
// Names follow the specification. The secret basis has the rows (g, -f) and
// (G, -F), where fG - gF = q, and the public key is h = g/f modulo q.
package falcon

import (
	"errors"
	"io"
	"math"
	"slices"

	public "github.com/writ/writ/verify/falcon"
)

const (
	n = public.N
	q = public.Q

	// maxGramSchmidt bounds the squared length of every orthogonalised basis vector.
	maxGramSchmidt = 1.17 * 1.17 * q
)

// A PrivateKey signs messages. It is safe for concurrent use.
type PrivateKey struct {
	encoded, publicKey []byte
	f, g, bigF, bigG   spectrum
	tree               *tree
}

// GenerateKey makes a key from a seed that it reads from random.
func GenerateKey(random io.Reader) (*PrivateKey, error) {
	source, err := newSampler(random)
	if err != nil {
		return nil, err
	}
	for {
		f, g := source.shortPolynomial(), source.shortPolynomial()
		if !isGoodBasis(f, g) {
			continue
		}
		if bigF, ok := solveNTRU(f, g); ok {
			if key, err := newPrivateKey(f, g, bigF); err == nil {
				return key, nil
			}
		}
	}
}

// shortPolynomial draws coefficients of deviation 1.17·√(q/2n). That is too wide
// for one draw, so each is a sum of several.
func (s *sampler) shortPolynomial() []int64 {
	const terms = 4096 / n
	width := math.Sqrt(maxGramSchmidt / (2 * n * terms))
	p := make([]int64, n)
	for i := range p {
		for range terms {
			p[i] += s.gaussian(0, width)
		}
	}
	return p
}

// isGoodBasis checks the two orthogonalised vectors that can be the longest,
// which keeps every width in the tree within the sampler's range.
func isGoodBasis(f, g []int64) bool {
	if float64(squaredNorm(f, g)) > maxGramSchmidt {
		return false
	}
	fValues, gValues := fft(f), fft(g)
	var orthogonalised float64
	for _, power := range dot(fValues, gValues, fValues, gValues) {
		orthogonalised += q * q / real(power) / n
	}
	return orthogonalised <= maxGramSchmidt
}

// newPrivateKey completes a basis, and refuses one that is unsafe to sign with.
func newPrivateKey(f, g, bigF []int64) (*PrivateKey, error) {
	if !isGoodBasis(f, g) {
		return nil, errors.New("falcon: the private key's basis is too long")
	}
	inverse, ok := invertModQ(f)
	if !ok {
		return nil, errors.New("falcon: the private key has no public key")
	}
	h := multiplyModQ(g, inverse)
	bigG := multiplyModQ(h, bigF)
	if !fits(f, narrowBits) || !fits(g, narrowBits) || !fits(bigF, wideBits) || !fits(bigG, wideBits) {
		return nil, errors.New("falcon: a coefficient of the private key is out of range")
	}
	fG, gF := public.Multiply(f, bigG), public.Multiply(g, bigF)
	if gF[0] += q; !slices.Equal(fG, gF) {
		return nil, errors.New("falcon: the private key does not solve the NTRU equation")
	}
	k := &PrivateKey{
		encoded: encodePrivateKey(f, g, bigF), publicKey: encodePublicKey(h),
		f: fft(f), g: fft(g), bigF: fft(bigF), bigG: fft(bigG),
	}
	k.tree = newTree(dot(k.g, k.f, k.g, k.f), dot(k.g, k.f, k.bigG, k.bigF), dot(k.bigG, k.bigF, k.bigG, k.bigF))
	return k, nil
}

// Bytes returns the encoding that ParsePrivateKey reads.
func (k *PrivateKey) Bytes() []byte { return slices.Clone(k.encoded) }

// PublicKey returns the encoded key that verifies k's signatures.
func (k *PrivateKey) PublicKey() []byte { return slices.Clone(k.publicKey) }

func multiplyModQ(a, b []int64) []int64 {
	product := public.Multiply(a, b)
	for i, c := range product {
		product[i] = public.Centre(c)
	}
	return product
}

// invertModQ uses 1/f = f(-x) / (f(x)·f(-x)). That divisor has only even
// powers, so inverting it is a problem of half the size.
func invertModQ(f []int64) (inverse []int64, ok bool) {
	if len(f) == 1 {
		for candidate := range int64(q) {
			if public.Centre(candidate*f[0]) == 1 {
				return []int64{candidate}, true
			}
		}
		return nil, false
	}
	mirrored := slices.Clone(f)
	for i := 1; i < len(f); i += 2 {
		mirrored[i] = -f[i]
	}
	norm, _ := deinterleave(multiplyModQ(f, mirrored))
	if inverse, ok = invertModQ(norm); !ok {
		return nil, false
	}
	return multiplyModQ(interleave(inverse, make([]int64, len(inverse))), mirrored), true
}
