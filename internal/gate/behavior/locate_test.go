package behavior_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/guard/guardtest"
)

// These samples are written after each tool's format. The tests that run tools cover the rest.
func TestLocate(t *testing.T) {
	dir := t.TempDir()
	for name := range strings.FieldsSeq("a/x_test.go b/x_test.go tests/test_a.py web/src/a.ts src/lib.rs node_modules/m/i.js") {
		guardtest.WriteFile(t, filepath.Join(dir, name), "")
	}
	for output, want := range map[string]string{
		"    x_test.go:7: wrong\nFAIL\nFAIL\tapp/b\t0.1s":   "[{b/x_test.go 7 wrong}]",
		"    x_test.go:7: in which package?":                "[]",
		"a/x_test.go:3:2: undefined: y\n../z.go:1:1: outer": "[{a/x_test.go 3 undefined: y}]",

		"panic: boom\n\ngoroutine 6 [running]:\ntesting.f()\n\t/go/testing.go:9 +0x1\napp.T()\n\tDIR/a/x_test.go:5 +0x2": "[{a/x_test.go 5 panic: boom}]",

		">       assert f() == 2\nE       assert 1 == 2\nE        +  where 1 = f()\n\ntests/test_a.py:4: AssertionError": "[{tests/test_a.py 4 assert 1 == 2}]",
		"tests/test_a.py:4: in test_f\n    assert f() == 2\nE   assert 1 == 2":                                           "[{tests/test_a.py 4 assert 1 == 2}]",

		"  ● adds\n\n    Expected: 3\n\n      at f (node_modules/m/i.js:1:1)\n      at Object.toBe (src/a.ts:4:21)": "[{web/src/a.ts 4 adds}]",
		"\x1b[31mAssertionError\x1b[39m: expected 1 to be 3\n\n- 3\n+ 1\n\n ❯ src/a.ts:5:17":                        "[{web/src/a.ts 5 AssertionError: expected 1 to be 3}]",

		"src/a.ts(2,7): error TS2322: No.\nsrc/a.ts:3:1 - error TS1: Nor.":                "[{web/src/a.ts 2 TS2322: No.} {web/src/a.ts 3 TS1: Nor.}]",
		"warning: unused\n --> src/lib.rs:1:1\nerror[E0425]: no `x`\n --> src/lib.rs:2:5": "[{src/lib.rs 2 no `x`}]",
	} {
		if got := fmt.Sprint(behavior.Locate(dir, strings.ReplaceAll(output, "DIR", dir))); got != want {
			t.Errorf("%s\ngot %s, want %s", output, got, want)
		}
	}
}
