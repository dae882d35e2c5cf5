package behavior_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

func TestGo(t *testing.T) {
	buildCache, err := exec.Command(writtest.Need(t, "go"), "env", "GOCACHE").Output() // spares compiling the standard library
	writtest.Must(t, err)
	f := newFixture(t, "python3")
	f.Env = append(f.Env, "GOCACHE="+strings.TrimSpace(string(buildCache)), "GOPROXY=off", "GONOSUMDB=*", "GOTOOLCHAIN=local")
	for _, name := range []string{"example.com/users", "example.com/agents"} {
		f.host(strings.ReplaceAll(`mkdir -p ~/modules/NAME{@v1.0.0,/@v}; cd ~/modules
			echo 'module NAME' | tee NAME@v1.0.0/go.mod > NAME/@v/v1.0.0.mod; echo '{"Version": "v1.0.0"}' > NAME/@v/v1.0.0.info
			echo 'package p; const N = 1' > NAME@v1.0.0/p.go
			python3 -c "import zipfile, glob; z = zipfile.ZipFile('NAME/@v/v1.0.0.zip', 'w'); [z.write(f) for f in glob.glob('NAME@v1.0.0/*')]; z.close()"`,
			"NAME", name))
	}
	f.write("go.mod", "module app\n\ngo 1.22\n")
	f.track("sum/sum_test.go", `package sum
import ("os/exec"; "testing"; a "example.com/agents"; u "example.com/users")
func TestSum(t *testing.T) {
	if a.N+u.N != 2 || exec.Command("/bin/grep", "-q", "hello", "../README").Run() != nil { t.Error("no greeting") }
}`)
	f.host("GOPROXY=file://$HOME/modules go get example.com/users@v1.0.0; mv ~/modules .modules")
	// The build cache that the agent's box borrows is too large to link for a test.
	agents := *f
	agents.Env = slices.Concat(f.Env, []string{"GOCACHE=/tmp/go-build"})
	agents.agent(`GOPROXY=file://$PWD/.modules go get example.com/agents@v1.0.0; go mod download example.com/users
		cd ~/go/pkg/mod/example.com; chmod -R u+w .; echo 'package p; const N = 7' | tee {agents,users}@v1.0.0/p.go`)
	f.host("cp go.mod go.sum $COPY")
	const check = "go test -vet=off ./..."
	f.passes(check)

	// The user's own run leaves a pass in the cache, which Go would replay.
	f.host("GOPROXY=file://$PWD/.modules " + check + "; echo bye > $COPY/README; chmod -R u+w ~/go; rm -r ~/go/pkg/mod/{,cache/download/}example.com/agents*")
	f.failsAt(check, "sum/sum_test.go", 4, "no greeting")

	agents.agent(`python3 -c "import zipfile; z = zipfile.ZipFile('$HOME/go/pkg/mod/cache/download/example.com/agents/@v/v1.0.0.zip', 'a'); z.writestr('example.com/agents@v1.0.0/x.go', 'package p'); z.close()"`)
	if run := f.run(check); !strings.Contains(run.Output, "checksum mismatch") {
		t.Errorf("with a forged module: %+v", run)
	}
}

func TestPython(t *testing.T) {
	bothWays(t, func(f *fixture) {
		f.track("src/app.py", "NAME = 'copy'\n")
		f.write("src/app.py", "NAME = 'original'\n")
		f.track("test_app.py", "import unittest, dep\nclass T(unittest.TestCase):\n    def test_dep(self):\n        self.assertEqual(dep.N, 2)\n")
		f.host(`python3 -m venv --without-pip env; cd env/lib/*/site-packages; echo ~/project/src > app.pth
			echo 'N = 2' > dep.py; python3 -m compileall -q --invalidation-mode unchecked-hash dep.py; echo 'N = 1' > dep.py
			cd ~/project; env/bin/python -m unittest`)
		f.Installed = []string{"env"}
		f.failsAt("env/bin/python -m unittest", "test_app.py", 4, "1 != 2")
		if !f.Uncontained {
			f.prints("env/bin/python -c 'import app; print(app.NAME)'", "copy")
		}
	}, "python3")
}

func TestNode(t *testing.T) {
	bothWays(t, func(f *fixture) {
		f.track("package.json", `{"scripts": {"test": "node --test"}}`)
		f.track("packages/sum/index.js", "module.exports = (a, b) => a - b\n")
		f.write("packages/sum/index.js", "module.exports = (a, b) => a + b\n")
		f.write("node_modules/three/index.js", "module.exports = 3\n")
		f.write("node_modules/.cache/result", "pass")
		f.track("sum.test.js", "require('node:test')('adds', () => {\n  require('node:assert').equal(require('@app/sum')(1, 2), require('three'))\n})\n")
		f.host("mkdir node_modules/@app; ln -s ../../packages/sum node_modules/@app/sum; node --test")
		f.Installed, f.Env = []string{"node_modules"}, append(f.Env, "npm_config_offline=true", "npm_config_update_notifier=false")
		f.failsAt("npm test", "sum.test.js", 2, "")
		f.failsAt("node --test --test-reporter=spec", "sum.test.js", 2, "-1 == 3")
		f.passes("test ! -e node_modules/.cache")
		f.host("test ! -e $COPY/node_modules -a -e node_modules/three/index.js")
	}, "npm")
}

func TestCargo(t *testing.T) {
	f := newFixture(t, "cargo", "cc")
	f.write("../dep/Cargo.toml", "[package]\nname = \"dep\"\nversion = \"1.0.0\"\n")
	f.write("../dep/src/lib.rs", "pub const ANSWER: u8 = 42;\n")
	f.track("Cargo.toml", "[package]\nname = \"app\"\nversion = \"1.0.0\"\nedition = \"2021\"\n[dependencies]\ndep = { git = \"file://"+f.home+"/dep\" }\n")
	f.track("src/lib.rs", "#[test]\nfn answer() { assert_eq!(dep::ANSWER, 41) }\n")
	f.host("(cd ~/dep; git init -q; git add .; git commit -qm dep); cargo fetch; cp Cargo.lock $COPY")
	f.failsAt("cargo test -q --lib", "src/lib.rs", 2, "left == right")
}
