package falcon

import (
	"errors"
	"io"
	"slices"

	public "github.com/writ/writ/verify/falcon"
)

// Sign returns a signature of message, which it has verified.
func (k *PrivateKey) Sign(random io.Reader, message []byte) ([]byte, error) {
	// Two different signatures of one point reveal a short lattice vector. Taking the
	// nonce and the samples from one stream keeps a repeated seed from causing that.
	source, err := newSampler(random, k.encoded, message)
	if err != nil {
		return nil, err
	}
	for {
		nonce := slices.Clone(source.next(public.NonceSize))
		s1, s2 := k.shortPreimage(source, public.HashToPoint(nonce, message))
		signature, ok := encodeSignature(nonce, s2)
		if !ok || squaredNorm(s1, s2) > public.MaxSquaredNorm {
			continue
		}
		if !public.Verify(k.publicKey, message, signature) {
			return nil, errors.New("falcon: a new signature failed to verify")
		}
		return signature, nil
	}
}

// shortPreimage draws a Gaussian (s1, s2) with s1 + s2·h = point modulo q.
func (k *PrivateKey) shortPreimage(source *sampler, point []int64) (s1, s2 []int64) {
	// (t0, t1) is the vector (point, 0) written in the secret basis.
	t0, t1 := make(spectrum, n), make(spectrum, n)
	for i, c := range fft(point) {
		t0[i], t1[i] = -c*k.bigF[i]/q, c*k.f[i]/q
	}
	z0, z1 := k.tree.samplePair(source, t0, t1)
	first, second := make(spectrum, n), make(spectrum, n)
	for i := range n {
		d0, d1 := t0[i]-z0[i], t1[i]-z1[i]
		first[i], second[i] = d0*k.g[i]+d1*k.bigG[i], -d0*k.f[i]-d1*k.bigF[i]
	}
	return first.rounded(), second.rounded()
}

func squaredNorm(a, b []int64) (sum int64) {
	for i := range a {
		sum += a[i]*a[i] + b[i]*b[i]
	}
	return sum
}
