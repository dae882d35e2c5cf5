package replay

import (
	"math/big"

	"github.com/writ/writ/verify/format"
)

// A sum has room for the largest amount, which takes 140 bits, in each of 2^53 records.
type sum [25]byte

// tallies are the sums that were ever charged.
type tallies map[fingerprint]sum

// tallyOf keeps the three sorts of tally apart, whatever their names.
func tallyOf(sort, name string, resource format.Name) fingerprint {
	return printOfText(sort + " " + name + " " + string(resource))
}

func resourceTally(resource format.Name) fingerprint { return tallyOf("resource", "", resource) }

func (t tallies) of(key fingerprint) *big.Int {
	s := t[key]
	return new(big.Int).SetBytes(s[:])
}

// add takes a negative amount only to give back what was added.
func (t tallies) add(keys []fingerprint, units *big.Int) {
	for _, key := range keys {
		var s sum
		total := t.of(key)
		total.Add(total, units).FillBytes(s[:])
		t[key] = s
	}
}
