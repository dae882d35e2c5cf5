package falcon

import (
	"bytes"
	"errors"
	"io"
	"math"
	"math/cmplx"
	"slices"
	"strings"
	"testing"

	public "github.com/writ/writ/verify/falcon"
)

func TestSignaturesVerify(t *testing.T) {
	key, random := testKey(t), seeded(5)
	for length := range 20 {
		message := make([]byte, length*length)
		signature, err := key.Sign(random, message)
		must(t, err)
		if !public.Verify(key.PublicKey(), message, signature) || public.Verify(key.PublicKey(), append(message, 0), signature) {
			t.Errorf("the signature of %d bytes must hold for them alone", len(message))
		}
	}
}

func TestNonceRepeatsOnlyWithTheWholeSignature(t *testing.T) {
	sign := func(seed byte, message string) []byte {
		signature, err := testKey(t).Sign(seeded(seed), []byte(message))
		must(t, err)
		return signature
	}
	first := sign(1, "a")
	nonce := first[1 : 1+public.NonceSize]
	if !bytes.Equal(first, sign(1, "a")) || bytes.Contains(sign(2, "a"), nonce) || bytes.Contains(sign(1, "b"), nonce) {
		t.Error("the seed and the message must decide the nonce and the signature")
	}
}

func TestTooLittleRandomnessIsAnError(t *testing.T) {
	if _, err := GenerateKey(strings.NewReader("short")); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("GenerateKey: %v", err)
	}
	if _, err := testKey(t).Sign(strings.NewReader("short"), nil); !errors.Is(err, io.ErrUnexpectedEOF) {
		t.Errorf("Sign: %v", err)
	}
}

func TestFaultySignatureIsWithheld(t *testing.T) {
	faulty := *testKey(t)
	faulty.publicKey = encodePublicKey(make([]int64, n))
	if signature, err := faulty.Sign(seeded(6), nil); err == nil || signature != nil {
		t.Error("a signature that does not verify was returned")
	}
}

func TestEncodeSignatureRefusesWhatDoesNotFit(t *testing.T) {
	const spareBits = 8*(public.SignatureSize-1-public.NonceSize) - 9*n
	for i, c := range []struct {
		start []int64
		want  bool
	}{
		{[]int64{-2047}, true},
		{[]int64{-2048}, false},
		{slices.Repeat([]int64{128}, spareBits), true},
		{slices.Repeat([]int64{128}, spareBits+1), false},
	} {
		s2 := slices.Concat(c.start, make([]int64, n-len(c.start)))
		if _, ok := encodeSignature(make([]byte, public.NonceSize), s2); ok != c.want {
			t.Errorf("case %d: encoded = %t", i, ok)
		}
	}
}

// A sampler hides its basis only if its output is the same Gaussian in every direction.
func TestSignaturesAreSphericalWhateverTheBasis(t *testing.T) {
	const signatures = 600
	key, source := testKey(t), &sampler{stream: seeded(7)}
	// Up to the sign of their second halves: both rows, and the second made orthogonal to the first.
	rows := map[string][2]spectrum{
		"first row": {key.g, key.f}, "second row": {key.bigG, key.bigF},
		"orthogonalised row": {make(spectrum, n), make(spectrum, n)},
	}
	for k, power := range dot(key.f, key.g, key.f, key.g) {
		row := rows["orthogonalised row"]
		row[0][k], row[1][k] = cmplx.Conj(key.f[k])/power, -cmplx.Conj(key.g[k])/power
	}

	var meanNorm float64
	drawn := make([][2]spectrum, signatures)
	for i := range drawn {
		s1, s2 := key.shortPreimage(source, public.HashToPoint(source.next(public.NonceSize), nil))
		meanNorm += float64(squaredNorm(s1, s2)) / signatures
		for j := range s2 {
			s2[j] = -s2[j]
		}
		drawn[i] = [2]spectrum{fft(s1), fft(s2)}
	}
	if want := 2 * n * sigma * sigma; math.Abs(meanNorm/want-1) > 4/math.Sqrt(n*signatures) {
		t.Errorf("mean squared norm %.0f, want %.0f", meanNorm, want)
	}

	for name, row := range rows {
		rowPower := dot(row[0], row[1], row[0], row[1])
		deviation := sigma * math.Sqrt(rowPower.coefficients()[0])
		// Sums along each of the row's n rotations, and at each of its frequencies.
		var sum, square, power [n]float64
		for _, s := range drawn {
			projection := dot(s[0], s[1], row[0], row[1])
			for k, c := range projection.coefficients() {
				sum[k] += c / deviation
				square[k] += c * c / (deviation * deviation)
				power[k] += real(projection[k]*cmplx.Conj(projection[k])) / (real(rowPower[k]) * n * sigma * sigma)
			}
		}
		checkNormal(t, name+": mean by rotation", sum[:], 0, math.Sqrt(signatures))
		checkNormal(t, name+": variance by rotation", square[:], signatures, math.Sqrt(2*signatures))
		checkNormal(t, name+": variance by frequency", power[:n/2], signatures, math.Sqrt(signatures))
	}
}

// checkNormal looks for one outlying value, and for a smaller error that many share.
func checkNormal(t *testing.T, name string, values []float64, mean, deviation float64) {
	t.Helper()
	var worst, meanSquare float64
	for _, value := range values {
		score := math.Abs(value-mean) / deviation
		worst, meanSquare = max(worst, score), meanSquare+score*score/float64(len(values))
	}
	if !(worst < 5.5 && meanSquare < 1.5) {
		t.Errorf("%s: worst score %.1f, mean squared score %.2f", name, worst, meanSquare)
	}
}

func BenchmarkSign(b *testing.B) {
	key, random := testKey(b), seeded(8)
	for b.Loop() {
		_, err := key.Sign(random, []byte("message"))
		must(b, err)
	}
}
