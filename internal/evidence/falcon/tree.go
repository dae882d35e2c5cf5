package falcon

import (
	"math"
	"math/cmplx"
)

// sigma is the deviation of every coefficient of a signature.
const sigma = 165.7366171829776

// A tree is the ffLDL decomposition of a basis: its Gram-Schmidt
// orthogonalisation, with the degree halved at each level.
type tree struct {
	lower         spectrum // how much of the first row lies in the second
	first, second *tree
	width         float64 // in a leaf: sigma over the orthogonalised vector's length
}

// newTree decomposes the Hermitian Gram matrix with the given upper triangle.
func newTree(g00, g01, g11 spectrum) *tree {
	lower, d11 := make(spectrum, len(g00)), make(spectrum, len(g00))
	for k := range lower {
		lower[k] = cmplx.Conj(g01[k]) / g00[k]
		d11[k] = g11[k] - lower[k]*g01[k]
	}
	return &tree{lower: lower, first: newSubtree(g00), second: newSubtree(d11)}
}

func newSubtree(diagonal spectrum) *tree {
	if len(diagonal) == 1 {
		return &tree{width: sigma / math.Sqrt(real(diagonal[0]))}
	}
	even, odd := diagonal.split()
	return newTree(even, odd, even)
}

// samplePair is ffSampling: it draws integer polynomials near (t0, t1), such that
// the difference, mapped through the basis, is a spherical Gaussian.
func (t *tree) samplePair(source *sampler, t0, t1 spectrum) (z0, z1 spectrum) {
	z1 = t.second.sample(source, t1)
	corrected := make(spectrum, len(t0))
	for k := range corrected {
		corrected[k] = t0[k] + (t1[k]-z1[k])*t.lower[k]
	}
	return t.first.sample(source, corrected), z1
}

func (t *tree) sample(source *sampler, target spectrum) spectrum {
	if len(target) == 1 {
		return spectrum{complex(float64(source.gaussian(real(target[0]), t.width)), 0)}
	}
	even, odd := target.split()
	return merge(t.samplePair(source, even, odd))
}
