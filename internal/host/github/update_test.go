package github

import "testing"

func TestOneOutOfOrderDoesNotEndAPass(t *testing.T) {
	c, err := openCache(t.Context(), t.TempDir(), "key", t.Logf)
	if err != nil {
		t.Fatal(err)
	}
	defer c.close()
	u, at := update{cache: c}, place{Level: authored("2025-01-01T00:00:00Z")}
	old, changed := &pullNode{Number: 1}, &pullNode{Number: 2, Updated: at.Level.AddDate(0, 0, 1)}
	reached, err := u.take(t.Context(), []*pullNode{old, changed}, &at)
	if err != nil || reached || len(c.slots) != 2 || !at.Top.Equal(changed.Updated) {
		t.Fatalf("reached is %t (%v), with %d stored, up to %s", reached, err, len(c.slots), at.Top)
	}
}
