package format

import (
	"math/big"
	"regexp"
	"strings"
)

// An Amount is an exact decimal, zero or more.
type Amount string

const decimals = 18

var amountForm = regexp.MustCompile(`^(0|[1-9][0-9]{0,23})(\.[0-9]{1,18})?$`)

// UnmarshalText refuses what is not an amount.
func (a *Amount) UnmarshalText(text []byte) error {
	return assign(a, text, amountForm.Match(text), "a plain decimal such as 60 or 12.50, with no sign, exponent or separator")
}

// Units returns the amount as a count of its smallest step.
func (a Amount) Units() *big.Int {
	whole, fraction, _ := strings.Cut(string(a), ".")
	units, ok := new(big.Int).SetString(whole+fraction+strings.Repeat("0", max(decimals-len(fraction), 0)), 10)
	if !ok {
		panic("not an amount") // only one that was never decoded
	}
	return units
}

// AmountOf reverses [Amount.Units], in the shortest spelling.
func AmountOf(units *big.Int) Amount {
	step := new(big.Int).Exp(big.NewInt(10), big.NewInt(decimals), nil)
	text := new(big.Rat).SetFrac(units, step).FloatString(decimals)
	return Amount(strings.TrimSuffix(strings.TrimRight(text, "0"), "."))
}

// Compare orders amounts by value.
func (a Amount) Compare(b Amount) int { return a.Units().Cmp(b.Units()) }

// IsNothing reports whether the amount is zero.
func (a Amount) IsNothing() bool { return a.Units().Sign() == 0 }
