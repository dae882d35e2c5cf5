package writtest

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gofrs/flock"
)

// TypeScript returns the command for one of the second verifier's scripts, which it builds if its source is newer.
func TypeScript(t testing.TB, script string) []string {
	t.Helper()
	node, npm := Need(t, "node"), Need(t, "npm")
	_, here, _, _ := runtime.Caller(0)
	folder := filepath.Join(here, "../../../verify/ts")
	if _, err := os.Stat(filepath.Join(folder, "node_modules")); err != nil {
		Missing(t, "run npm install --prefix verify/ts")
	}
	// The tests of several packages may be here at once.
	lock := flock.New(filepath.Join(folder, "node_modules", ".build.lock"))
	Must(t, lock.Lock())
	defer lock.Close()
	if lastChange(folder, "src", "tools", "build.js", "package.json").After(lastChange(folder, "dist/writ-verify.html")) {
		if output, err := exec.Command(npm, "run", "--prefix", folder, "build").CombinedOutput(); err != nil {
			t.Fatalf("npm run build: %v\n%s", err, output)
		}
	}
	return []string{node, filepath.Join(folder, "dist", script)}
}

func lastChange(folder string, paths ...string) (last time.Time) {
	for _, path := range paths {
		_ = filepath.Walk(filepath.Join(folder, path), func(_ string, info fs.FileInfo, err error) error {
			if err == nil && info.ModTime().After(last) {
				last = info.ModTime()
			}
			return err
		})
	}
	return last
}

// VerifyTwice runs both verifiers, which must say the same.
func (u *User) VerifyTwice(args ...string) Output {
	u.T.Helper()
	second := TypeScript(u.T, "writ-verify.js")
	out := u.Run("", "writ-verify", args...)
	if other := u.Run("", second[0], append(second[1:], args...)...); other != out {
		u.T.Errorf("the verifiers differ on %v:\n%+v\n%+v", args, out, other)
	}
	return out
}
