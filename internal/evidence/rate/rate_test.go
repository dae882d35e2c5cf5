package rate

import "testing"

func TestWilson(t *testing.T) {
	for _, want := range []Rate{{0, 0, 0, 1000}, {0, 10, 0, 278}, {10, 10, 722, 1000}, {5, 10, 236, 764}, {81, 263, 255, 367}} {
		if got := Of(want.Count, want.Of); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// With none or all, a limit is the nth root of 0.025. The others are where the binomial's tail is 2.5%.
func TestClopperPearson(t *testing.T) {
	for _, want := range []Rate{{0, 0, 0, 1000}, {0, 10, 0, 309}, {10, 10, 691, 1000}, {5, 10, 187, 813}, {81, 263, 252, 368}} {
		if got := Exactly(want.Count, want.Of); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// Newcombe (1998) gives 0.0524 to 0.3339 for his first example. Ours is rounded outward twice.
func TestDifference(t *testing.T) {
	if got := Of(56, 70).Less(Of(48, 80)); got != (Difference{200, 51, 335}) {
		t.Errorf("got %v", got)
	}
}
