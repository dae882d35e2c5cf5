package falcon

import (
	"errors"
	"slices"

	public "github.com/writ/writ/verify/falcon"
)

// PrivateKeySize is the length of an encoded private key.
const PrivateKeySize = 1 + n*(2*narrowBits+wideBits)/8

const (
	privateKeyHeader = 0x59

	narrowBits = 6  // a coefficient of f or g
	wideBits   = 8  // of F or G
	publicBits = 14 // of h
)

// ParsePrivateKey reads the specification's encoding of f, g and F, and checks the basis that they make.
func ParsePrivateKey(encoded []byte) (*PrivateKey, error) {
	if len(encoded) != PrivateKeySize || encoded[0] != privateKeyHeader {
		return nil, errors.New("falcon: not a Falcon-512 private key")
	}
	f, rest := readSigned(encoded[1:], narrowBits)
	g, rest := readSigned(rest, narrowBits)
	bigF, _ := readSigned(rest, wideBits)
	return newPrivateKey(f, g, bigF)
}

// readSigned reads a polynomial whose coefficients are in two's complement.
func readSigned(data []byte, width int) (p []int64, rest []byte) {
	p = make([]int64, n)
	for position := range n * width {
		bit := int64(data[position/8] >> (7 - position%8) & 1)
		if position%width == 0 {
			bit = -bit
		}
		p[position/width] = 2*p[position/width] + bit
	}
	return p, data[n*width/8:]
}

// fits reports whether p can be encoded in width bits, whose most negative value is forbidden.
func fits(p []int64, width int) bool {
	return max(slices.Max(p), -slices.Min(p)) < 1<<(width-1)
}

func encodePrivateKey(f, g, bigF []int64) []byte {
	var w bitWriter
	w.write(8, privateKeyHeader)
	w.write(narrowBits, f...)
	w.write(narrowBits, g...)
	w.write(wideBits, bigF...)
	return w.data
}

func encodePublicKey(h []int64) []byte {
	var w bitWriter
	w.write(8, public.PublicKeyHeader)
	for _, c := range h {
		w.write(publicBits, (c+q)%q)
	}
	return w.data
}

// encodeSignature fails if s2 does not compress into the fixed size.
func encodeSignature(nonce []byte, s2 []int64) (signature []byte, ok bool) {
	var w bitWriter
	for _, c := range s2 {
		magnitude := max(c, -c)
		if magnitude > public.MaxCoefficient {
			return nil, false
		}
		w.write(1, c>>63)
		w.write(7, magnitude)
		w.write(int(magnitude>>7)+1, 1)
	}
	padding := public.SignatureSize - 1 - len(nonce) - len(w.data)
	if padding < 0 {
		return nil, false
	}
	return slices.Concat([]byte{public.SignatureHeader}, nonce, w.data, make([]byte, padding)), true
}

type bitWriter struct {
	data     []byte
	position int
}

// write appends the low width bits of each value, most significant first.
func (w *bitWriter) write(width int, values ...int64) {
	for _, value := range values {
		for shift := width - 1; shift >= 0; shift-- {
			if w.position%8 == 0 {
				w.data = append(w.data, 0)
			}
			w.data[w.position/8] |= byte(value>>shift&1) << (7 - w.position%8)
			w.position++
		}
	}
}
