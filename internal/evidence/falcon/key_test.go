package falcon

import (
	"bytes"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	public "github.com/writ/writ/verify/falcon"
)

func seeded(seed byte) io.Reader { return rand.NewChaCha8([32]byte{seed}) }

var sharedKey = sync.OnceValues(func() (*PrivateKey, error) { return GenerateKey(seeded(0)) })

func testKey(t testing.TB) *PrivateKey {
	t.Helper()
	key, err := sharedKey()
	must(t, err)
	return key
}

func (t *tree) widths() []float64 {
	if t.lower == nil {
		return []float64{t.width}
	}
	return append(t.first.widths(), t.second.widths()...)
}

func TestGeneratedBasis(t *testing.T) {
	other, err := GenerateKey(seeded(1))
	must(t, err)
	if bytes.Equal(other.Bytes(), testKey(t).Bytes()) {
		t.Error("two seeds gave one key")
	}
	for _, key := range []*PrivateKey{testKey(t), other} {
		fG := public.Multiply(key.f.rounded(), key.bigG.rounded())
		gF := public.Multiply(key.g.rounded(), key.bigF.rounded())
		if fG[0]-gF[0] != 12289 || !slices.Equal(fG[1:], gF[1:]) {
			t.Error("fG - gF is not q")
		}
		var logVolume float64
		for _, width := range key.tree.widths() {
			length := sigma / width
			if length > 1.17*math.Sqrt(q) || width < sigmaMin || width > sigmaMax {
				t.Fatalf("a Gram-Schmidt vector has length %v and width %v", length, width)
			}
			logVolume += math.Log(length)
		}
		if want := n * math.Log(q); math.Abs(logVolume-want) > 1e-6 {
			t.Errorf("the lattice's log volume is %v, want %v", logVolume, want)
		}
	}
}

func TestWidthsFollowFromTheSecurityLevel(t *testing.T) {
	epsilon := 1 / math.Sqrt(128*(1<<64))
	smoothing := math.Sqrt(math.Log(4*n*(1+1/epsilon))/2) / math.Pi
	if math.Abs(sigmaMin-smoothing) > 1e-12 || math.Abs(sigma-smoothing*1.17*math.Sqrt(q)) > 1e-10 {
		t.Errorf("sigma and sigmaMin do not match the smoothing parameter %v", smoothing)
	}
}

func TestShortPolynomialsHaveTheSpecifiedDeviation(t *testing.T) {
	const pairs = 32
	source, variance := &sampler{stream: seeded(2)}, 0.0
	for range pairs {
		variance += float64(squaredNorm(source.shortPolynomial(), source.shortPolynomial())) / (2 * n * pairs)
	}
	if got, want := math.Sqrt(variance), 1.17*math.Sqrt(q/(2.0*n)); math.Abs(got/want-1) > 0.015 {
		t.Errorf("deviation %v, want %v", got, want)
	}
}

func TestPrivateKeyRoundTrip(t *testing.T) {
	key := testKey(t)
	parsed, err := ParsePrivateKey(key.Bytes())
	must(t, err)
	clear(parsed.Bytes())
	clear(parsed.PublicKey())
	if len(key.Bytes()) != 1281 || !bytes.Equal(parsed.Bytes(), key.Bytes()) || !bytes.Equal(parsed.PublicKey(), key.PublicKey()) {
		t.Error("the key changed")
	}
}

func TestMalformedPrivateKeys(t *testing.T) {
	key := testKey(t)
	good, f, g, bigF := key.Bytes(), key.f.rounded(), key.g.rounded(), key.bigF.rounded()
	zero := make([]int64, n)
	startingWith := func(c int64, p []int64) []int64 { return slices.Concat([]int64{c}, p[1:]) }
	singular := slices.Clone(f)
	for random := rand.New(rand.NewPCG(1, 1)); ; copy(singular, f) {
		singular[random.IntN(n)] *= -1
		if _, ok := invertModQ(singular); !ok && isGoodBasis(singular, g) {
			break
		}
	}
	for name, c := range map[string]struct {
		encoded []byte
		want    string
	}{
		"empty":             {nil, "not a Falcon-512"},
		"short":             {good[:len(good)-1], "not a Falcon-512"},
		"long":              {slices.Concat(good, []byte{0}), "not a Falcon-512"},
		"header":            {slices.Concat([]byte{0x5a}, good[1:]), "not a Falcon-512"},
		"zero":              {encodePrivateKey(zero, zero, zero), "too long"},
		"long first row":    {encodePrivateKey(slices.Concat(slices.Repeat([]int64{31}, 8), f[8:]), g, bigF), "too long"},
		"long second row":   {encodePrivateKey(startingWith(1, zero), zero, zero), "too long"},
		"singular f":        {encodePrivateKey(singular, g, bigF), "no public key"},
		"forbidden value":   {encodePrivateKey(f, g, startingWith(-128, bigF)), "out of range"},
		"F of another pair": {encodePrivateKey(g, f, bigF), "falcon:"},
		"dependent rows":    {encodePrivateKey(f, g, f), "NTRU equation"},
	} {
		if _, err := ParsePrivateKey(c.encoded); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if !fits([]int64{-127, 127}, wideBits) || fits([]int64{-128}, wideBits) || fits([]int64{128}, wideBits) {
		t.Error("eight bits must hold exactly -127 to 127")
	}
}

func BenchmarkGenerateKey(b *testing.B) {
	random := seeded(3)
	for b.Loop() {
		_, err := GenerateKey(random)
		must(b, err)
	}
}

func BenchmarkParsePrivateKey(b *testing.B) {
	encoded := testKey(b).Bytes()
	for b.Loop() {
		_, err := ParsePrivateKey(encoded)
		must(b, err)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
