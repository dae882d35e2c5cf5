package falcon

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
)

var (
	message = []byte("message")
	nonce   = bytes.Repeat([]byte{7}, NonceSize)
)

// pack turns a string of binary digits into size bytes, cut or padded with zeros.
func pack(digits string, size int) []byte {
	packed := make([]byte, size)
	for i := range min(len(digits), 8*size) {
		packed[i/8] |= (digits[i] - '0') << (7 - i%8)
	}
	return packed
}

func keyOf(h []int64) []byte {
	var digits strings.Builder
	for _, c := range h {
		fmt.Fprintf(&digits, "%014b", c)
	}
	return append([]byte{PublicKeyHeader}, pack(digits.String(), PublicKeySize-1)...)
}

func compressed(s2 []int64) string {
	var digits strings.Builder
	for _, c := range s2 {
		magnitude := max(c, -c)
		fmt.Fprintf(&digits, "%b%07b%0*b", uint64(c)>>63, magnitude%128, int(magnitude/128+1), 1)
	}
	return digits.String()
}

func signatureOf(nonce []byte, digits string) []byte {
	return slices.Concat([]byte{SignatureHeader}, nonce, pack(digits, SignatureSize-1-NonceSize))
}

func polynomial(low ...int64) []int64 {
	return append(low, make([]int64, N-len(low))...)
}

// fitted returns the h under which the constant s2 signs message and leaves s1.
// Choosing the key last reaches boundaries that no honest signer would.
func fitted(s2 int64, s1 ...int64) []int64 {
	inverse := int64(1)
	for Centre(inverse*s2) != 1 {
		inverse++
	}
	h := HashToPoint(nonce, message)
	for i, short := range polynomial(s1...) {
		h[i] = (h[i] - short + Q) * inverse % Q
	}
	return h
}

func TestBounds(t *testing.T) {
	for _, c := range []struct {
		name string
		s2   int64
		s1   []int64
		want bool
	}{
		{"norm at the bound", 1, []int64{5833, -104, 4, 2}, true},
		{"norm one above", 1, []int64{5833, -104, 4, 2, 1}, false},
		{"norm above through s2", 2, []int64{5833, -104, 4, 2}, false},
		{"norm of 2³² + 1", 1, slices.Repeat([]int64{4096}, 256), false},
		{"largest coefficient", 2047, nil, true},
		{"smallest coefficient", -2047, nil, true},
		{"coefficient too large", 2048, nil, false},
		{"coefficient too small", -2048, nil, false},
	} {
		signature := signatureOf(nonce, compressed(polynomial(c.s2)))
		if got := Verify(keyOf(fitted(c.s2, c.s1...)), message, signature); got != c.want {
			t.Errorf("%s: Verify = %t", c.name, got)
		}
	}
}

func TestOnlyOneFormIsAccepted(t *testing.T) {
	h, digits := fitted(1), compressed(polynomial(1))
	key, signature := keyOf(h), signatureOf(nonce, digits)
	if !Verify(key, message, signature) || Verify(key, []byte("another"), signature) {
		t.Fatal("the signature must hold for its message alone")
	}
	for name, malformed := range map[string][]byte{
		"empty":        nil,
		"unpadded":     bytes.TrimRight(signature, "\x00"),
		"overpadded":   slices.Concat(signature, []byte{0}),
		"header":       slices.Concat([]byte{0x29}, signature[1:]),
		"other nonce":  signatureOf(make([]byte, NonceSize), digits),
		"minus zero":   signatureOf(nonce, digits[:9]+"1"+digits[10:]),
		"padding bit":  signatureOf(nonce, digits+"1"),
		"padding byte": slices.Concat(signature[:SignatureSize-1], []byte{1}),
		"unterminated": signatureOf(nonce, digits[:len(digits)-1]),
	} {
		if Verify(key, message, malformed) {
			t.Errorf("signature accepted: %s", name)
		}
	}
	h[slices.Index(h, slices.Min(h))] += Q
	for name, malformed := range map[string][]byte{
		"empty":     nil,
		"short":     key[:PublicKeySize-1],
		"long":      slices.Concat(key, []byte{0}),
		"header":    slices.Concat([]byte{0x0a}, key[1:]),
		"unreduced": keyOf(h),
	} {
		if Verify(malformed, message, signature) {
			t.Errorf("key accepted: %s", name)
		}
	}
	if _, ok := decodePublicKey(keyOf(polynomial(Q))); ok {
		t.Error("a coefficient of Q was accepted")
	}
}

func TestVectorMayFillTheSignatureButNotOverrunIt(t *testing.T) {
	const spareBits = 8*(SignatureSize-1-NonceSize) - 9*N
	for long, want := range map[int]bool{spareBits: true, spareBits + 1: false} {
		s2 := polynomial(slices.Repeat([]int64{128}, long)...)
		if _, _, ok := decodeSignature(signatureOf(nonce, compressed(s2))); ok != want {
			t.Errorf("%d ten-bit coefficients: decoded = %t", long, ok)
		}
	}
}

func TestMultiplyWrapsWithASignChange(t *testing.T) {
	got, want := Multiply([]int64{1, 2, 3, 4}, []int64{5, 6, 7, 8}), []int64{-56, -36, 2, 60}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// FuzzVerify checks that nothing panics and that whatever decodes is its value's only encoding.
func FuzzVerify(f *testing.F) {
	f.Add(keyOf(fitted(1)), message, signatureOf(nonce, compressed(polynomial(1))))
	f.Add(keyOf(fitted(-2047)), message, signatureOf(nonce, compressed(polynomial(-2047))))
	f.Fuzz(func(t *testing.T, key, message, signature []byte) {
		h, keyOK := decodePublicKey(key)
		if keyOK && (slices.Max(h) >= Q || !bytes.Equal(keyOf(h), key)) {
			t.Error("a second form of a key decoded")
		}
		nonce, s2, signatureOK := decodeSignature(signature)
		if signatureOK && !bytes.Equal(signatureOf(nonce, compressed(s2)), signature) {
			t.Error("a second form of a signature decoded")
		}
		if Verify(key, message, signature) && (!keyOK || !signatureOK) {
			t.Error("malformed input verified")
		}
	})
}

func BenchmarkVerify(b *testing.B) {
	key, signature := keyOf(fitted(1)), signatureOf(nonce, compressed(polynomial(1)))
	for b.Loop() {
		Verify(key, message, signature)
	}
}
