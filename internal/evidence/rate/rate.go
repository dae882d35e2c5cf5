// Package rate states how often something happened, with how sure one can be of it.
package rate

import (
	"fmt"
	"math"
)

// A Rate is a count out of a total, with its 95% Wilson interval in thousandths, rounded outward.
type Rate struct {
	Count int `json:"count"`
	Of    int `json:"of"`
	Low   int `json:"low_permille"`
	High  int `json:"high_permille"`
}

// Of returns the rate of count in total. Of none, any rate is possible.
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
