package rate

import "testing"

func TestWilson(t *testing.T) {
	for _, want := range []Rate{{0, 0, 0, 1000}, {0, 10, 0, 278}, {10, 10, 722, 1000}, {5, 10, 236, 764}, {81, 263, 255, 367}} {
		if got := Of(want.Count, want.Of); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
