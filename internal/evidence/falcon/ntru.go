package falcon

import (
	"math"
	"math/big"
	"slices"
)

// A bigPoly is a polynomial modulo xᵐ + 1, where m is its length. Its
// coefficients reach thousands of bits, and are never changed once it is made.
type bigPoly []*big.Int

// solveNTRU finds a short F for which some G has fG - gF = q.
func solveNTRU(f, g []int64) (bigF []int64, ok bool) {
	solution, _, ok := solve(newBigPoly(f), newBigPoly(g))
	if !ok || solution.bitLen() >= wideBits {
		return nil, false
	}
	for _, c := range solution {
		bigF = append(bigF, c.Int64())
	}
	return bigF, true
}

// solve halves the degree until Euclid's algorithm applies, and lifts the answer back.
func solve(f, g bigPoly) (bigF, bigG bigPoly, ok bool) {
	if len(f) == 1 {
		u, v := new(big.Int), new(big.Int)
		if gcd := new(big.Int).GCD(u, v, f[0], g[0]); gcd.Cmp(big.NewInt(1)) != 0 {
			return nil, nil, false
		}
		return bigPoly{v.Mul(v, big.NewInt(-q))}, bigPoly{u.Mul(u, big.NewInt(q))}, true
	}
	if bigF, bigG, ok = solve(f.fieldNorm(), g.fieldNorm()); !ok {
		return nil, nil, false
	}
	bigF, bigG = reduce(f, g, bigF.ofSquare().times(g.mirrored()), bigG.ofSquare().times(f.mirrored()))
	return bigF, bigG, true
}

// reduce subtracts from (F, G) the nearest multiple of (f, g), which leaves fG - gF
// as it was. Floating point sees only the multiplier's top bits, so this takes rounds.
func reduce(f, g, bigF, bigG bigPoly) (shortF, shortG bigPoly) {
	const bitsPerRound = 30
	scale := max(f.bitLen(), g.bitLen())
	fTop, gTop := f.scaledDown(scale), g.scaledDown(scale)
	divisor := dot(fTop, gTop, fTop, gTop)
	for previousBits := math.MaxInt; ; {
		bigScale := max(bigF.bitLen(), bigG.bitLen())
		ratio := dot(bigF.scaledDown(bigScale), bigG.scaledDown(bigScale), fTop, gTop)
		for k := range ratio {
			ratio[k] /= divisor[k]
		}
		multiplier := ratio.coefficients()
		_, exponent := math.Frexp(max(slices.Max(multiplier), -slices.Min(multiplier)))
		bits := exponent + bigScale - scale
		if bits < 0 || bits >= previousBits {
			return bigF, bigG // it rounds to zero, or precision has run out
		}
		previousBits = bits

		shift := max(bits-bitsPerRound, 0)
		top := make(bigPoly, len(f))
		for i, c := range multiplier {
			top[i] = big.NewInt(int64(math.Round(math.Ldexp(c, bigScale-scale-shift))))
		}
		bigF, bigG = bigF.minusShifted(top.times(f), shift), bigG.minusShifted(top.times(g), shift)
	}
}

func newBigPoly(small []int64) bigPoly {
	p := make(bigPoly, len(small))
	for i, c := range small {
		p[i] = big.NewInt(c)
	}
	return p
}

func zeroPoly(length int) bigPoly { return newBigPoly(make([]int64, length)) }

// fieldNorm returns the polynomial whose value at x² is p(x)·p(-x).
func (p bigPoly) fieldNorm() bigPoly {
	norm, _ := deinterleave(p.times(p.mirrored()))
	return norm
}

// ofSquare returns p(x²).
func (p bigPoly) ofSquare() bigPoly { return interleave(p, zeroPoly(len(p))) }

// mirrored returns p(-x).
func (p bigPoly) mirrored() bigPoly {
	mirrored := slices.Clone(p)
	for i := 1; i < len(p); i += 2 {
		mirrored[i] = new(big.Int).Neg(p[i])
	}
	return mirrored
}

func (p bigPoly) times(other bigPoly) bigPoly {
	product, term := zeroPoly(len(p)), new(big.Int)
	for i, a := range p {
		if a.Sign() == 0 {
			continue
		}
		for j, b := range other {
			if sum := product[(i+j)%len(p)]; i+j < len(p) {
				sum.Add(sum, term.Mul(a, b))
			} else {
				sum.Sub(sum, term.Mul(a, b))
			}
		}
	}
	return product
}

// minusShifted returns p - other·2^shift.
func (p bigPoly) minusShifted(other bigPoly, shift int) bigPoly {
	difference := zeroPoly(len(p))
	for i, c := range difference {
		c.Sub(p[i], c.Lsh(other[i], uint(shift)))
	}
	return difference
}

func (p bigPoly) bitLen() (longest int) {
	for _, c := range p {
		longest = max(longest, c.BitLen())
	}
	return longest
}

// scaledDown approximates p / 2^bits.
func (p bigPoly) scaledDown(bits int) spectrum {
	scaled := make([]float64, len(p))
	for i, c := range p {
		exact := new(big.Float).SetInt(c)
		scaled[i], _ = exact.SetMantExp(exact, -bits).Float64()
	}
	return fft(scaled)
}
