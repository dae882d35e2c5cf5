package falcon

import (
	"math"
	"math/cmplx"
	"sync"
)

// A spectrum holds a real polynomial's values at the roots of xᵐ + 1, where m is
// its length: entry k is the value at exp(iπ(2k+1)/m). Products are entry by entry.
type spectrum []complex128

var halfCircle = sync.OnceValue(func() *[n]complex128 {
	var points [n]complex128
	for i := range points {
		points[i] = cmplx.Rect(1, math.Pi*float64(i)/n)
	}
	return &points
})

func fft[T int64 | float64](p []T) spectrum {
	if len(p) == 1 {
		return spectrum{complex(float64(p[0]), 0)}
	}
	even, odd := deinterleave(p)
	return merge(fft(even), fft(odd))
}

func (s spectrum) coefficients() []float64 {
	if len(s) == 1 {
		return []float64{real(s[0])}
	}
	even, odd := s.split()
	return interleave(even.coefficients(), odd.coefficients())
}

// rounded returns the nearest polynomial with integer coefficients.
func (s spectrum) rounded() []int64 {
	p := make([]int64, len(s))
	for i, c := range s.coefficients() {
		p[i] = int64(math.Round(c))
	}
	return p
}

// merge returns even(x²) + x·odd(x²).
func merge(even, odd spectrum) spectrum {
	half, roots := len(even), halfCircle()
	s, step := make(spectrum, 2*half), n/(2*half)
	for k := range half {
		turned := roots[(2*k+1)*step] * odd[k]
		s[k], s[k+half] = even[k]+turned, even[k]-turned
	}
	return s
}

// split undoes merge.
func (s spectrum) split() (even, odd spectrum) {
	half, roots := len(s)/2, halfCircle()
	parts, step := make(spectrum, len(s)), n/len(s)
	even, odd = parts[:half], parts[half:]
	for k := range half {
		even[k] = (s[k] + s[k+half]) * 0.5
		odd[k] = (s[k] - s[k+half]) * 0.5 * cmplx.Conj(roots[(2*k+1)*step])
	}
	return even, odd
}

// dot returns the Hermitian product of the vectors (a0, a1) and (b0, b1).
func dot(a0, a1, b0, b1 spectrum) spectrum {
	product := make(spectrum, len(a0))
	for k := range product {
		product[k] = a0[k]*cmplx.Conj(b0[k]) + a1[k]*cmplx.Conj(b1[k])
	}
	return product
}

func deinterleave[T any](p []T) (even, odd []T) {
	parts := make([]T, len(p))
	even, odd = parts[:len(p)/2], parts[len(p)/2:]
	for i := range even {
		even[i], odd[i] = p[2*i], p[2*i+1]
	}
	return even, odd
}

func interleave[T any](even, odd []T) []T {
	p := make([]T, 2*len(even))
	for i := range even {
		p[2*i], p[2*i+1] = even[i], odd[i]
	}
	return p
}
