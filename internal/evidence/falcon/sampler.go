package falcon

import (
	"crypto/sha3"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"math/bits"
)

// The range of widths that the sampler serves.
const (
	sigmaMin = 1.2778336969128337
	sigmaMax = 1.8205
)

// halfGaussianTail is the specification's RCDT: entry i is 2⁷² times the chance
// that a half-Gaussian of width sigmaMax exceeds i.
var halfGaussianTail = [...]struct{ high, low uint64 }{
	{163, 17866957108348000258},
	{84, 15216282288489618306},
	{34, 9065130955956142591},
	{10, 15093043907930966756},
	{2, 10773855707238178671},
	{0, 8595902006365044063},
	{0, 1163297957344668388},
	{0, 117656387352093658},
	{0, 8867391802663976},
	{0, 496969357462633},
	{0, 20680885154299},
	{0, 638331848991},
	{0, 14602316184},
	{0, 247426747},
	{0, 3104126},
	{0, 28824},
	{0, 198},
	{0, 1},
}

// expSeries is the specification's polynomial for 2⁶³·exp(-x), highest power first, signs alternating.
var expSeries = [...]uint64{
	0x00000004741183A3, 0x00000036548CFC06, 0x0000024FDCBF140A, 0x0000171D939DE045,
	0x0000D00CF58F6F84, 0x000680681CF796E3, 0x002D82D8305B0FEA, 0x011111110E066FD0,
	0x0555555555070F00, 0x155555555581FF00, 0x400000000002B400, 0x7FFFFFFFFFFF4800,
	0x8000000000000000,
}

// A sampler draws from a stream that neither ends nor fails.
type sampler struct {
	stream io.Reader
	buffer [64]byte
}

// newSampler stretches a seed from random, bound to context, into a stream.
func newSampler(random io.Reader, context ...[]byte) (*sampler, error) {
	seed := make([]byte, 48)
	if _, err := io.ReadFull(random, seed); err != nil {
		return nil, fmt.Errorf("falcon: reading randomness: %w", err)
	}
	shake := sha3.NewSHAKE256()
	for _, part := range append([][]byte{seed}, context...) {
		_, _ = shake.Write(part) // SHAKE never fails
	}
	return &sampler{stream: shake}, nil
}

// next returns bytes that are valid until the next draw.
func (s *sampler) next(count int) []byte {
	_, _ = s.stream.Read(s.buffer[:count])
	return s.buffer[:count]
}

// gaussian is SamplerZ: it draws from the discrete Gaussian over the integers.
func (s *sampler) gaussian(centre, width float64) int64 {
	floor := math.Floor(centre)
	for {
		base := float64(s.halfGaussian())
		candidate := -base
		if s.next(1)[0]&1 == 1 {
			candidate = base + 1
		}
		distance := candidate - (centre - floor)
		excess := distance*distance/(2*width*width) - base*base/(2*sigmaMax*sigmaMax)
		if s.bernoulliExp(excess, sigmaMin/width) {
			return int64(floor + candidate)
		}
	}
}

// halfGaussian is BaseSampler.
func (s *sampler) halfGaussian() (z uint64) {
	draw := s.next(9)
	high, low := uint64(draw[0]), binary.BigEndian.Uint64(draw[1:])
	for _, tail := range &halfGaussianTail {
		_, borrow := bits.Sub64(low, tail.low, 0)
		_, below := bits.Sub64(high, tail.high, borrow)
		z += below
	}
	return z
}

// bernoulliExp is BerExp: it is true with probability scale·exp(-x).
func (s *sampler) bernoulliExp(x, scale float64) bool {
	// Rounding, which differs where multiply and add are fused, can carry a value
	// just out of the range that the fixed-point arithmetic needs.
	halvings := max(math.Floor(x/math.Ln2), 0)
	remainder := max(x-halvings*math.Ln2, 0)
	threshold := (2*approxExp(remainder, min(scale, 1)) - 1) >> uint(min(halvings, 63))
	for shift := 56; shift >= 0; shift -= 8 {
		if draw, limit := s.next(1)[0], byte(threshold>>shift); draw != limit {
			return draw < limit
		}
	}
	return false
}

// approxExp returns about 2⁶³·scale·exp(-x), for x in [0, ln 2] and scale in [0, 1].
func approxExp(x, scale float64) uint64 {
	var y uint64
	for _, coefficient := range &expSeries {
		y = coefficient - fractionOf(y, x)
	}
	return fractionOf(y, scale)
}

// fractionOf multiplies y by a fraction taken to 63 bits.
func fractionOf(y uint64, fraction float64) uint64 {
	high, low := bits.Mul64(y, uint64(fraction*(1<<63)))
	return high<<1 | low>>63
}
