package falcon

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/verify/falcon"
)

// pack turns a string of binary digits into size bytes, cut or padded with zeros.
func pack(digits string, size int) []byte {
	packed := make([]byte, size)
	for i := range min(len(digits), 8*size) {
		packed[i/8] |= (digits[i] - '0') << (7 - i%8)
	}
	return packed
}

// Choosing the key after the signature reaches boundaries that no honest signer would.
func TestEveryoneDrawsTheSameBoundaries(t *testing.T) {
	const zero, minusZero = "000000001", "100000001"
	message, nonce := []byte("message"), make([]byte, falcon.NonceSize)
	var all verdicts
	for _, c := range []struct {
		name      string
		valid     bool
		s2        int64   // a constant polynomial
		s1        []int64 // its lowest coefficients
		last      string  // how the last coefficient of s2 is written
		unreduced bool    // whether Q is added to a coefficient of the key
	}{
		{"norm at the bound", true, 1, []int64{5833, -104, 4, 2}, zero, false},
		{"norm one above", false, 1, []int64{5833, -104, 4, 2, 1}, zero, false},
		{"norm of 2³² + 1", false, 1, slices.Repeat([]int64{4096}, 256), zero, false},
		{"coefficient 2047", true, 2047, nil, zero, false},
		{"coefficient -2047", true, -2047, nil, zero, false},
		{"coefficient 2048", false, 2048, nil, zero, false},
		{"coefficient -2048", false, -2048, nil, zero, false},
		{"minus zero", false, 1, nil, minusZero, false},
		{"unterminated", false, 1, nil, "", false},
		{"padding bit", false, 128, nil, zero + "1", false},
		{"unreduced key", false, 1, nil, zero, true},
	} {
		inverse := int64(1)
		for falcon.Centre(inverse*c.s2) != 1 {
			inverse++
		}
		h := falcon.HashToPoint(nonce, message)
		for i, short := range slices.Concat(c.s1, make([]int64, falcon.N-len(c.s1))) {
			h[i] = (h[i] - short + falcon.Q) * inverse % falcon.Q
		}
		if c.unreduced {
			h[slices.Index(h, slices.Min(h))] += falcon.Q
		}
		key := fmt.Appendf(nil, "%08b", falcon.PublicKeyHeader)
		for _, coefficient := range h {
			key = fmt.Appendf(key, "%014b", coefficient)
		}
		magnitude := max(c.s2, -c.s2)
		first := fmt.Sprintf("%b%07b%0*b", uint64(c.s2)>>63, magnitude%128, int(magnitude/128+1), 1)
		vector := pack(first+strings.Repeat(zero, falcon.N-2)+c.last, falcon.SignatureSize-1-len(nonce))
		all.expect(c.valid, c.name, pack(string(key), falcon.PublicKeySize), message, slices.Concat([]byte{falcon.SignatureHeader}, nonce, vector))
	}
	all.check(t)
}
