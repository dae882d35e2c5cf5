package falcon

import (
	"bytes"
	"encoding/binary"
	"math"
	"testing"
)

func density(x, width float64) float64 { return math.Exp(-x * x / (2 * width * width)) }

func TestGaussianMatchesTheExactDistribution(t *testing.T) {
	const draws, reach = 40_000, 20
	source := &sampler{stream: seeded(4)}
	var pooledChiSquare, pooledFreedom float64
	for _, width := range []float64{sigmaMin, 1.5, sigmaMax} {
		for _, centre := range []float64{0, 0.5, -0.25, 1234.9} {
			counts := map[int64]float64{}
			for range draws {
				counts[source.gaussian(centre, width)]++
			}
			var total, chiSquare, freedom float64
			for z := int64(centre) - reach; z <= int64(centre)+reach; z++ {
				total += density(float64(z)-centre, width)
			}
			// Rare values join the two outermost cells, which need a fair count.
			var seen, expected, left float64 = 0, 0, draws
			for z := int64(centre) - reach; z <= int64(centre)+reach; z++ {
				share := draws * density(float64(z)-centre, width) / total
				seen, expected, left = seen+counts[z], expected+share, left-share
				if expected >= 10 && left >= 10 {
					chiSquare += (seen - expected) * (seen - expected) / expected
					seen, expected, freedom = 0, 0, freedom+1
				}
			}
			chiSquare += (seen - expected) * (seen - expected) / expected
			if chiSquare > freedom+7*math.Sqrt(2*freedom) {
				t.Errorf("centre %v, width %v: chi-square %.1f on %v degrees of freedom", centre, width, chiSquare, freedom)
			}
			pooledChiSquare, pooledFreedom = pooledChiSquare+chiSquare, pooledFreedom+freedom
		}
	}
	if pooledChiSquare > pooledFreedom+4*math.Sqrt(2*pooledFreedom) {
		t.Errorf("pooled chi-square %.1f on %v degrees of freedom", pooledChiSquare, pooledFreedom)
	}
}

// No feasible number of draws reaches the tail, so the table is recomputed.
func TestHalfGaussianTable(t *testing.T) {
	var beyond [20]float64
	for z := 18; z >= 0; z-- {
		beyond[z] = beyond[z+1] + density(float64(z), sigmaMax)
	}
	for i, tail := range halfGaussianTail {
		got, want := float64(tail.high)*(1<<64)+float64(tail.low), beyond[i+1]/beyond[0]*(1<<72)
		if truncation := float64(18 - i); math.Abs(got-want) > truncation+want*1e-13 {
			t.Errorf("entry %d is %v, want %v", i, got, want)
		}
		for below := range uint64(2) {
			draw := binary.BigEndian.AppendUint64([]byte{byte(tail.high)}, tail.low-below)
			if z := (&sampler{stream: bytes.NewReader(draw)}).halfGaussian(); z != uint64(i)+below {
				t.Errorf("a draw %d below entry %d gave %d", below, i, z)
			}
		}
	}
}

func TestBernoulliExpTurnsAtItsProbability(t *testing.T) {
	for x := -1e-17; x < 8; x += math.Ln2 / 16 {
		for _, scale := range []float64{0.7, 1 + 1e-15} {
			for factor, want := range map[float64]bool{1 - 1e-13: true, 1 + 1e-13: false} {
				uniform := scale * math.Exp(-x) * factor
				if uniform >= 1 {
					continue
				}
				draw := binary.BigEndian.AppendUint64(nil, uint64(uniform*(1<<64)))
				if got := (&sampler{stream: bytes.NewReader(draw)}).bernoulliExp(x, scale); got != want {
					t.Errorf("x %v, scale %v, draw %v: got %t", x, scale, uniform, got)
				}
			}
		}
	}
}
