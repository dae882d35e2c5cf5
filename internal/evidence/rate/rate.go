// Package rate states how often something happened, with how sure one can be of it.
package rate

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/mathext"
)

// A Rate is a count out of a total, with its 95% interval in thousandths, rounded outward.
type Rate struct {
	Count int `json:"count"`
	Of    int `json:"of"`
	Low   int `json:"low_permille"`
	High  int `json:"high_permille"`
}

// Of returns the rate of count in total, with the Wilson interval. Of none, any rate is possible.
func Of(count, total int) Rate {
	if total == 0 {
		return Rate{High: 1000}
	}
	const z = 1.959964
	const slack = 1e-9 // so that an exact 0 or 1 is not rounded past itself
	k, n := float64(count), float64(total)
	centre := (k + z*z/2) / (n + z*z)
	half := z * math.Sqrt(k*(n-k)/n+z*z/4) / (n + z*z)
	return Rate{count, total, int(math.Floor((centre-half)*1000 + slack)), int(math.Ceil((centre+half)*1000 - slack))}
}

func (r Rate) String() string {
	return fmt.Sprintf("%d of %d (95%% interval %.1f%% to %.1f%%)", r.Count, r.Of, float64(r.Low)/10, float64(r.High)/10)
}

// Exactly is [Of] with the Clopper-Pearson interval, which is wider, and never covers less than 95%.
func Exactly(count, total int) Rate {
	k, n, low, high := float64(count), float64(total), 0.0, 1.0
	if count > 0 {
		low = mathext.InvRegIncBeta(k, n-k+1, 0.025)
	}
	if count < total {
		high = mathext.InvRegIncBeta(k+1, n-k, 0.975)
	}
	return Rate{count, total, int(math.Floor(low * 1000)), int(math.Ceil(high * 1000))}
}

// A Difference is one rate less another, with its 95% interval, all in thousandths.
type Difference struct {
	Estimate int `json:"permille"`
	Low      int `json:"low_permille"`
	High     int `json:"high_permille"`
}

// Less subtracts a rate, by Newcombe's method. Neither may be of none.
func (r Rate) Less(other Rate) Difference {
	p, q := 1000*float64(r.Count)/float64(r.Of), 1000*float64(other.Count)/float64(other.Of)
	below, above := math.Hypot(p-float64(r.Low), float64(other.High)-q), math.Hypot(float64(r.High)-p, q-float64(other.Low))
	return Difference{int(math.Round(p - q)), int(math.Floor(p - q - below)), int(math.Ceil(p - q + above))}
}
