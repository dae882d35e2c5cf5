package authority_test

import (
	"runtime/debug"
	"testing"

	"github.com/writ/writ/internal/evidence/authority"
)

func TestEveryVersionThatGoStampsIsKept(t *testing.T) {
	for stamped, want := range map[string]string{
		"v1.2.3":                             "v1.2.3",
		"v1.2.3+dirty":                       "v1.2.3-dirty",
		"v0.0.0-20260101000000-0123456789ab": "v0.0.0-20260101000000-0123456789ab",
		"(devel)":                            "devel",
		"":                                   "unknown",
	} {
		if got := authority.VersionOf(&debug.BuildInfo{Main: debug.Module{Version: stamped}}); string(got) != want {
			t.Errorf("%q gives %q, want %q", stamped, got, want)
		}
	}
}
