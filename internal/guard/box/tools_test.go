package box_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/writtest"
)

// withTools returns a fixture whose agent has this machine's toolchains.
func withTools(t testing.TB, programs ...string) *fixture {
	for _, program := range programs {
		writtest.Need(t, program)
	}
	env := []string{"PATH=" + os.Getenv("PATH")}
	for name, folder := range map[string]string{"RUSTUP_HOME": ".rustup", "PYENV_ROOT": ".pyenv"} {
		env = append(env, name+"="+cmp.Or(os.Getenv(name), filepath.Join(os.Getenv("HOME"), folder)))
	}
	f := newFixture(t)
	f.setenv(env...)
	return f
}

func TestGo(t *testing.T) {
	writtest.Long(t)
	writtest.Need(t, "go")
	buildCache, err := exec.Command("go", "env", "GOCACHE").Output() // spares compiling the standard library
	writtest.Must(t, err)
	f := withTools(t, "python3")
	f.setenv("GOCACHE="+strings.TrimSpace(string(buildCache)), "GOPROXY=off", "GONOSUMDB=*", "GOTOOLCHAIN=local", "CGO_ENABLED=0")
	for _, name := range []string{"early", "late"} {
		folder := "~/modules/example.com/" + name
		f.write(folder+"@v1.0.0/go.mod", "module example.com/"+name+"\n\ngo 1.22\n")
		f.write(folder+"@v1.0.0/name.go", "package "+name+"\n\nimport _ \"embed\"\n\n//go:embed go.mod\nvar Name string\n")
		f.write(folder+"/@v/v1.0.0.info", `{"Version": "v1.0.0"}`)
		f.host(strings.ReplaceAll(`cd ~/modules; cp NAME@v1.0.0/go.mod NAME/@v/v1.0.0.mod
			python3 -c "import zipfile, glob; z = zipfile.ZipFile('NAME/@v/v1.0.0.zip', 'w'); [z.write(f) for f in glob.glob('NAME@v1.0.0/*')]; z.close()"`,
			"NAME", "example.com/"+name))
	}
	f.write("src/main_test.go", "package main\n\nimport (\n\t\"testing\"\n\n\t_ \"example.com/early\"\n)\n\nfunc TestTemp(t *testing.T) { t.TempDir() }\n")
	f.host("GOPROXY=file://$HOME/modules go get example.com/early@v1.0.0")

	f.fails("ls ~/go/pkg/mod/example.com", "/var/cache/writ/go-mod/example.com")
	f.works("go test ./... && go mod verify")
	f.fails("echo x >> ~/go/pkg/mod/cache/download/example.com/early/@v/v1.0.0.zip", "")

	// What one approved command downloads, the run's own box finds, and the user's tools do not.
	f.write("src/late.go", "package main\n\nimport _ \"example.com/late\"\n")
	f.fails("go build ./...", "")
	f.works("GOPROXY=file://$HOME/modules go get example.com/late@v1.0.0", f.touch("read", "~/modules"))
	f.works("go test ./...")
	f.host("test ! -e ~/go/pkg/mod/example.com/late@v1.0.0")

	f.pool.End("run")
	f.works("go test ./... | grep cached")
}

// BenchmarkWarmGoBuild builds this module with nothing to do, outside the box and in it.
func BenchmarkWarmGoBuild(b *testing.B) {
	settings, err := exec.Command("go", "env", "GOMOD", "GOCACHE", "GOMODCACHE").Output()
	writtest.Must(b, err)
	values := strings.Split(string(settings), "\n")
	f := withTools(b, "go")
	f.job.Workspace = filepath.Dir(values[0])
	f.setenv("GOCACHE="+values[1], "GOMODCACHE="+values[2], "GOPROXY=off", "GOFLAGS=-buildvcs=false")
	const build = "go build ./..."
	timed := func(run func()) float64 {
		began := time.Now()
		run()
		return time.Since(began).Seconds()
	}
	f.host(build)
	first := timed(func() { f.works(build) })
	f.job.Argv = strings.Fields(build)
	var plain, contained []float64
	for b.Loop() {
		plain = append(plain, timed(func() { f.host(build) }))
		contained = append(contained, timed(func() { f.equal(strconv.Itoa(f.runJob()), "0") }))
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(first, "s/first")
	b.ReportMetric(median(plain), "s/plain")
	b.ReportMetric(median(contained), "s/contained")
}

func TestNpm(t *testing.T) {
	f := withTools(t, "npm")
	f.write("package.json", `{"scripts": {"test": "node --test sum.test.js"}}`)
	f.write("sum/package.json", `{"name": "sum", "version": "1.0.0"}`)
	f.write("sum/index.js", "module.exports = (a, b) => a + b\n")
	f.write("sum.test.js", "require('node:test')('sum', () => require('node:assert').equal(require('sum')(1, 2), 3))\n")
	f.setenv("npm_config_offline=true", "npm_config_update_notifier=false")
	f.works("npm pack ./sum && npm install --no-audit ./sum-1.0.0.tgz && npm test")
	f.host("test ! -e ~/.npm")
}

func TestPython(t *testing.T) {
	writtest.Long(t)
	f := withTools(t, "python3")
	f.write("test_app.py", "import sys, unittest\nclass T(unittest.TestCase):\n    def test_venv(self): self.assertNotEqual(sys.prefix, sys.base_prefix)\n")
	f.works("python3 -m venv .venv && . .venv/bin/activate && python -m pip --version && python -m unittest")

	f.host("python3 -m venv --without-pip ~/envs/app")
	f.setenv("VIRTUAL_ENV="+f.path("~/envs/app"), "PATH="+f.path("~/envs/app/bin")+":"+os.Getenv("PATH"))
	f.works("python -m unittest")
}

func TestCargo(t *testing.T) {
	f := withTools(t, "cargo", "cc")
	f.write("~/dep/Cargo.toml", "[package]\nname = \"dep\"\nversion = \"1.0.0\"\n")
	f.write("~/dep/src/lib.rs", "pub const ANSWER: u8 = 42;\n")
	f.write("Cargo.toml", "[package]\nname = \"app\"\nversion = \"1.0.0\"\nedition = \"2021\"\n[dependencies]\ndep = { git = \"file://"+f.path("~/dep")+"\" }\n")
	f.write("src/main.rs", "fn main() { println!(\"{}\", dep::ANSWER) }\n")
	f.host("(cd ~/dep; git init -q; git add -A; git commit -qm dep); cargo fetch")
	f.equal(f.works("cargo build -q && cargo run -q"), "42")
}

func TestMake(t *testing.T) {
	f := withTools(t, "make", "cc")
	f.write("hello.c", "#include <stdio.h>\nint main(void) { puts(\"hello\"); }\n")
	f.write("Makefile", "test: hello\n\t./hello\n")
	f.equal(f.works("make -sj2"), "hello")
}
