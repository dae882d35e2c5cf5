// Package falcon verifies Falcon-512 signatures as round 3 (specification v1.2)
// defines them, in the padded encoding only. This is not FN-DSA. It is unaudited.
//
// Polynomials are slices of coefficients, lowest first, modulo xⁿ + 1.
package falcon

import (
	"crypto/sha3"
	"encoding/binary"
)

// The encodings.
const (
	PublicKeySize   = 897
	SignatureSize   = 666
	NonceSize       = 40
	PublicKeyHeader = 0x09
	SignatureHeader = 0x39
)

// The parameters of Falcon-512.
const (
	N              = 512
	Q              = 12289
	MaxSquaredNorm = 34034726
	// MaxCoefficient bounds an encoded coefficient of a signature. The
	// specification has no such bound, but noble and liboqs both apply it.
	MaxCoefficient = 2047
)

// Verify reports whether signature is publicKey's signature of message.
func Verify(publicKey, message, signature []byte) bool {
	h, keyOK := decodePublicKey(publicKey)
	nonce, s2, signatureOK := decodeSignature(signature)
	if !keyOK || !signatureOK {
		return false
	}
	point, product := HashToPoint(nonce, message), Multiply(s2, h)
	var squaredNorm int64
	for i := range N {
		s1 := Centre(point[i] - product[i])
		squaredNorm += s1*s1 + s2[i]*s2[i]
	}
	return squaredNorm <= MaxSquaredNorm
}

// HashToPoint maps a nonce and a message to a uniform polynomial modulo Q.
func HashToPoint(nonce, message []byte) []int64 {
	const unbiasedBelow = (1 << 16) / Q * Q
	shake := sha3.NewSHAKE256()
	_, _ = shake.Write(nonce) // SHAKE never fails
	_, _ = shake.Write(message)
	point := make([]int64, 0, N)
	for len(point) < N {
		var draw [2]byte
		_, _ = shake.Read(draw[:])
		if value := binary.BigEndian.Uint16(draw[:]); value < unbiasedBelow {
			point = append(point, int64(value%Q))
		}
	}
	return point
}

// Multiply returns the product, over the integers, of two polynomials of one length.
func Multiply(a, b []int64) []int64 {
	n := len(a)
	wide := make([]int64, 2*n)
	for i, x := range a {
		row := wide[i:][:len(b)]
		for j, y := range b {
			row[j] += x * y
		}
	}
	for i := range n {
		wide[i] -= wide[n+i] // xⁿ = -1
	}
	return wide[:n:n]
}

// Centre returns the residue of x modulo Q that is nearest zero.
func Centre(x int64) int64 {
	return (x%Q+Q+Q/2)%Q - Q/2
}
