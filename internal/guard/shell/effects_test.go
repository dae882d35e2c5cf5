package shell_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
	"github.com/writ/writ/internal/guard/shell"
)

func TestEffectsNameTheirCause(t *testing.T) {
	scene := guardtest.NewScene(t)
	in := func(name string) string { return filepath.Join(scene.Workspace, name) }
	const (
		search = `grep -n "a b" $f`
		tests  = `CC=x timeout 9 npm test "a$name"`
	)
	got := analyze(t, scene, "f=README.md; "+search+" > out.txt; "+tests+"; git log --output=x").Effects
	want := []action.Effect{
		{Kind: action.Execute, Target: "grep", Traits: []action.Trait{action.Reader}, Command: "grep -n 'a b' README.md", Source: search},
		{Kind: action.Read, Target: in("README.md"), Zone: action.Workspace, Command: "grep -n 'a b' README.md", Source: search},
		{Kind: action.Write, Target: in("out.txt"), Zone: action.Workspace, Source: "> out.txt"},
		{Kind: action.Unknown, Target: "$CC", Source: "CC=x", Note: "setting CC could change what a program does"},
		{Kind: action.Execute, Target: "npm", Command: `npm test "a$name"`, Source: tests},
		{
			Kind: action.Execute, Target: "git", Command: "git log --output=x", Source: "git log --output=x",
			Note: "--output is not a listed flag of git log",
		},
	}
	for i := range want {
		if i >= len(got) || !reflect.DeepEqual(got[i], want[i]) {
			t.Fatalf("effect %d is not %+v in\n%+v", i, want[i], got)
		}
	}
}

func TestModelled(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string]bool{
		"rm -rf build": true, "mkdir -p a/b": true, "cp README.md docs": true, "mv README.md x": true, "tee -a x": true,
		"sed -i s/a/b/ README.md": true, "ln -s README.md x": true, "chmod 644 README.md": true, "sort -o x README.md": true,

		"rm $flags build": false, "cp --backup a b": false, "sed -i '1e id' README.md": false, "./rm x": false,
		"install -s a b": false, "perl -i -pe 1 README.md": false, "git mv a b": false,
	} {
		effects := analyze(t, scene, command).Effects
		if effects[0].Has(action.Modelled) != want || effects[0].Has(action.Reader) {
			t.Errorf("%s: want modelled %t:%s", command, want, describe(scene, effects))
		}
	}
}

func TestHosts(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string]string{
		"curl https://Example.com:8443/a":                   "example.com",
		"curl example.com":                                  "example.com",
		`curl "https://example.com/$page"`:                  "example.com",
		`curl "https://example.com$page"`:                   "",
		"curl https://example.com@other.example/":           "other.example",
		`curl 'https://example.com\@other.example/'`:        "",
		"curl 'other.example/?x=https://example.com'":       "other.example",
		"curl -x http://other.example https://example.com":  "",
		"wget -O - 'http://[::1]:80/'":                      "localhost",
		"curl 127.0.0.1:3000/a":                             "localhost",
		"curl localhost.example.com":                        "localhost.example.com",
		`curl "localhost:$port"`:                            "",
		"ssh -p 22 dev@example.com ls":                      "example.com",
		"git clone git@example.com:team/repo.git":           "example.com",
		"psql postgres://dev@example.com/app -c 'select 1'": "example.com",
	} {
		effects := analyze(t, scene, command).Effects
		if i := slices.IndexFunc(effects, func(e action.Effect) bool { return e.Kind == action.Network }); i < 0 || effects[i].Target != want {
			t.Errorf("%s: want host %q:%s", command, want, describe(scene, effects))
		}
	}
}

func TestBound(t *testing.T) {
	scene := guardtest.NewScene(t)
	guardtest.WriteFile(t, filepath.Join(scene.Workspace, "lib/a.js"), "")
	for command, want := range map[string]string{
		"./scripts/build.sh --fast":                 "scripts/build.sh",
		"cd scripts && sh -e build.sh":              "scripts/build.sh",
		". scripts/build.sh":                        "scripts/build.sh",
		"timeout 5 python3 -u src/app.py":           "src/app.py",
		"uv run python src/app.py":                  "src/app.py",
		"go run src/main.go":                        "src/main.go",
		"npm run lint":                              "package.json",
		"make -C docs html":                         "docs/GNUmakefile docs/makefile docs/Makefile",
		"sed -i s/a/b/ README.md go.mod":            "README.md go.mod",
		"cat README.md":                             "",
		"uv run src/app.py":                         "src/app.py",
		"pytest -q src/app.py::test missing.py src": "src/app.py",
		"python3 -m src.app":                        "src/app.py",
		"python3 -m unittest src.app":               "src/app.py",
		"node lib/a":                                "lib/a.js lib/a",
		"node -r ./lib/a -e 1":                      "lib/a.js",
		"node -r ./lib/a.js -e 1":                   "lib/a.js",
		"go run ./src":                              "src/main.go",
		"psql -fREADME.md":                          "README.md",
		"crontab README.md":                         "README.md",
		"kubectl apply --filename=go.mod":           "go.mod",
		"curl -T go.mod example.com":                "go.mod",
		"gh pr create --title README.md":            "",
	} {
		bound := strings.Join(analyze(t, scene, command).Bound, " ")
		if got := strings.ReplaceAll(bound, scene.Workspace+"/", ""); got != want {
			t.Errorf("%s binds %q, want %q", command, got, want)
		}
	}
}

func TestContents(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string][]string{
		"cat > a <<'EOF'\none\nEOF\ncat <<EOF >> b\ntwo $x\nEOF": {"one\n", "two $x\n"},
		"cat <<'EOF' | tee a b\none\nEOF":                        {"one\n"},
		"echo 'one' two > a":                                     {"'one' two"},
		"cat <<EOF\nonly shown\nEOF":                             nil,
		"cat > a <<EOF\n$(ls)\nEOF":                              nil,
		"python3 - > a <<EOF\nprint(1)\nEOF":                     nil,
		"x=$(cat <<'EOF'\none\nEOF\n); echo \"$x\" > a":          {"one\n", `"$x"`},
		"{ cat <<A; cat <<B; } > a\none\nA\ntwo\nB":              {"one\n", "two\n"},
		"sed s/a/b/ <<EOF > a\none\nEOF":                         {"one\n"},
		"bash -c \"cat > a <<'EOF'\n\\\"one\\\"\nEOF\"":          {"\\\"one\\\"\n"},
		"bash <<'OUT'\ncat > a <<EOF\none\nEOF\nOUT":             {"one\n"},
		"if true; then cat > a <<EOF\none\nEOF\n":                {"one\n"},
		"bash -c 'echo one > a'":                                 nil,
	} {
		var got []string
		for _, span := range analyze(t, scene, command).Contents {
			got = append(got, command[span.Start:span.End])
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q has contents %q, want %q", command, got, want)
		}
	}
}

func TestRecordsLeaveOutHereDocuments(t *testing.T) {
	scene := guardtest.NewScene(t)
	for _, command := range []string{
		"git commit -m \"$(cat <<'EOF'\nthe body\nEOF\n)\"",
		"m=$(cat <<'EOF'\nthe body\nEOF\n); git commit -m \"title: $m\"",
		"python3 <<EOF > out\nthe body\nEOF",
		"bash -c 'cat > a <<EOF\nthe body\nEOF' --weird",
		"sudo sh -c 'cat > a <<EOF\nthe body\nEOF'",
		"cat > z.sh <<EOF\ntool the body\nls --the body\nEOF\nbash z.sh; . ./z.sh",
		"cat <<EOF )\nthe body\nEOF",
	} {
		for _, e := range analyze(t, scene, command).Effects {
			if strings.Contains(e.Command+e.Source+e.Note, "the body") {
				t.Errorf("%q: %+v", command, e)
			}
		}
	}
}

func TestNamesOnDisk(t *testing.T) {
	scene := guardtest.NewScene(t)
	for _, name := range []string{"flags/--output=x", "flags/a", "spaced/a .env", "keys/a.txt", "build/server.pem", "keys/deep/server.pem"} {
		guardtest.WriteFile(t, filepath.Join(scene.Workspace, name), "")
	}
	if err := os.Symlink("../.env", filepath.Join(scene.Workspace, "docs/settings.md")); err != nil {
		t.Fatal(err)
	}
	expect(t, scene, proven, "cd flags && sort ./*", "cd flags && sort -- *", "cat keys/*.txt", "grep -r x docs", "find docs -type f | xargs cat")
	expect(t, scene, unproven, "cd flags && sort *", "cd flags && ls | xargs sort", "cd flags && ls | xargs git log",
		"cd flags && ls | xargs -I{} rg {} a", `cd flags && for f in $(ls); do printf "$f"; done`)
	expect(t, scene, evident, "cat docs/*.md", "grep -R x docs", "find docs -name '*.md' | xargs cat", "cat keys/**/*", "rg x keys", "rg x build")

	guardtest.WriteFile(t, filepath.Join(scene.Workspace, "src/a b.go"), "")
	expect(t, scene, proven, "find src -type f -print0 | xargs -0 cat", "find src -type f -exec cat {} +")
	expect(t, scene, unproven, "find src -type f | xargs cat", "cat $(find src -type f)")
}

func TestProgramsInTheWorkspace(t *testing.T) {
	scene := guardtest.NewScene(t)
	guardtest.WriteFile(t, filepath.Join(scene.Workspace, "bin/ls"), "")
	guardtest.WriteFile(t, filepath.Join(scene.Workspace, "bin/pip"), "")
	if err := os.Symlink(filepath.Join(scene.Workspace, "bin"), filepath.Join(scene.Home, "bin")); err != nil {
		t.Fatal(err)
	}
	for _, folder := range []string{filepath.Join(scene.Workspace, "bin"), "bin", filepath.Join(scene.Home, "bin")} {
		scene.Env["PATH"] = folder + ":/usr/bin:/bin"
		expect(t, scene, proven, "cat README.md")
		expect(t, scene, unproven, "ls", "timeout 1 ls", "echo . | xargs ls")
		expect(t, scene, evident, "pip install x")

		scene.Env["PATH"] = "/usr/bin:/bin:" + folder
		expect(t, scene, proven, "ls")
	}
}

func TestRepositories(t *testing.T) {
	scene := guardtest.NewScene(t)
	git := func(args ...string) {
		t.Helper()
		command := exec.Command("git", args...)
		command.Dir, command.Env = scene.Workspace, []string{"HOME=" + scene.Home}
		if output, err := command.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %v: %s", args, err, output)
		}
	}
	git("add", "--force", ".env")
	expect(t, scene, proven, "git status", "git log --stat", "git diff -- src", "git diff --stat", "git show HEAD:go.mod",
		"git grep x -- '*.go'", "git blame README.md")
	expect(t, scene, evident, "git diff --cached", "git log -p", "git show", "git grep KEY", "git status -v", "git diff -- .",
		"git diff -- '.e*'", "git cat-file -p 1234abc", "git show 1234abc -- src", "git ls-files '.e*' | xargs cat")

	const sinceTag = "git log $(git describe --tags --abbrev=0)..HEAD"
	git("tag", "v1.0")
	expect(t, scene, proven, sinceTag)
	git("update-ref", "refs/tags/--output=x", "HEAD")
	expect(t, scene, unproven, sinceTag)

	git("symbolic-ref", "HEAD", "refs/heads/--output=x")
	expect(t, scene, unproven, "git log $(git branch --show-current)")

	git("config", "core.fsmonitor", "./scripts/build.sh")
	expect(t, scene, unproven, "git status", "cd src && git log")
}

func TestInheritedVariables(t *testing.T) {
	scene := guardtest.NewScene(t)
	scene.Env["CDPATH"], scene.Env["RIPGREP_CONFIG_PATH"], scene.Env["mine"] = scene.Home, "rgrc", "1"
	expect(t, scene, proven, "cd src && ls", "cd ./Documents && ls", "rg --no-config x src")
	expect(t, scene, unproven, "cd Documents && ls", "rg x src", "mine=2; ls")
}

// An error makes bash drop the rest of a line, and go on with the next.
func TestAbortedLines(t *testing.T) {
	expect(t, guardtest.NewScene(t), unproven,
		"x='a[$(id)]'\nx=$((1 / 0))\necho $((x))",
		"f=/etc/hostname\nshift 1 2; f=README.md\ncat \"$f\"",
		"f=/etc/hostname; g() { local f=a; : $((1 / 0)); }\ng; f=README.md\ncat \"$f\"",
	)
}

func TestZsh(t *testing.T) {
	scene := guardtest.NewScene(t)
	differing := []string{
		`x='*(e:id:)'; echo $~x`, `x='a[$(id)]'; echo "$HOME[x]"`, `x=/etc/hostname/a; cat src$x:h`, `cat =ls`,
		`path=.; ls`, `x='KEY src'; grep -r $x`, `true | cd ..; ls`, `printf %d 'path=1'; ls`, `cat "$(dirname src/*.none)/etc/hostname"`,
	}
	expect(t, scene, proven, differing...)
	scene.Env["SHELL"] = "/bin/zsh"
	expect(t, scene, unproven, differing...)
	expect(t, scene, proven, `for f in src/*.go; do echo "$f: $(wc -l < $f)"; done`, `[ "$a" == b ]`, `grep 'a$' README.md`)
}

func TestPrefix(t *testing.T) {
	for command, want := range map[string]string{
		"npm test -- --watch":        "npm test",
		"npm run lint --fix":         "npm run lint",
		"git commit -m 'a b'":        "git commit",
		"git stash pop":              "git stash pop",
		"go test ./...":              "go test",
		"go mod tidy":                "go mod tidy",
		"go run ./cmd/gen x":         "go run ./cmd/gen",
		"python3 -m pytest -x tests": "python3 -m pytest",
		"python3 -m pip list":        "python3 -m pip list",
		"python3 tools/gen.py x":     "python3 tools/gen.py",
		"bash scripts/build.sh":      "bash scripts/build.sh",
		"./scripts/build.sh all":     "./scripts/build.sh",
		"make build":                 "make build",
		"uv run pytest -q":           "uv run pytest",
		"npx tsc --noEmit":           "npx tsc",
		"pytest -x":                  "pytest",
		"ruff check .":               "ruff check",

		"": "", "make": "", "npm run": "", `npm run "$x"`: "", "$cmd x": "", "git -c a=b status": "", "git config a.b c": "",
		"bash -c ls": "", "sh": "", "python3 -c 1": "", "python3 -": "", "python3 /dev/stdin": "", "python3 -m timeit x": "",
		"node -e 1": "", "uv run python -c 1": "", "npx -y x": "", "sudo ls": "", "rm -rf build": "", "sed -i x y": "",
		"curl example.com": "", "docker run x": "", "source x": "", "writ approve 1": "",
		"less README.md": "", "bat x": "", "man ls": "",
	} {
		if got, ok := shell.Prefix(command); got != want || ok != (want != "") {
			t.Errorf("Prefix(%q) = %q, %t; want %q", command, got, ok, want)
		}
	}
}

func TestCommands(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string]string{
		"cd src && timeout 5 /bin/rm a":    "cd src|timeout 5 /bin/rm a|/bin/rm a|rm a",
		`export CI=1; x=push; git "$x"`:    `export CI=1|git "$x"|git push`,
		"echo $(sh -c 'uv run pytest -q')": "sh -c 'uv run pytest -q'|uv run pytest -q|pytest -q|echo $(sh -c 'uv run pytest -q')",
	} {
		if got := strings.Join(analyze(t, scene, command).Commands, "|"); got != want {
			t.Errorf("%s runs %s, want %s", command, got, want)
		}
	}
}

// A rule for a prefix covers only the effects of commands that begin with it.
func TestPrefixRulesCoverNoOtherCommand(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, covered := range map[string]bool{
		"git fetch --depth=1 origin": true, "go test -run X ./...": true, "git commit -m 'use --exec here'": true, "make -j4 all": true,
		"git fetch --upload-pack='touch p' .": false, "git fetch --upload-p cat .": false, "git clone -ucat a": false,
		"go test -exec cat ./...": false, `go test "$(cat README.md)"`: false, "make all SHELL=./x": false,
	} {
		effects := analyze(t, scene, command).Effects
		if got := !slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Command == "" }); got != covered {
			t.Errorf("%s: want covered %t:%s", command, covered, describe(scene, effects))
		}
	}
}

func TestInheritedValuesStayPrivate(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string]string{
		"echo $HTTPS_PROXY": "$HTTPS_PROXY", "printenv HTTPS_PROXY": "$HTTPS_PROXY", "cat <<EOF\n$other\nEOF": "$other",
		`cat -- "$other"`: "$other", `x=$other; echo "$x"`: "$other", "case $other in a*) echo a;; esac": "$other",
		": ${x:-${other:=a}}; echo $other": "$other", "env": "$*", "set": "$*",
		"for x in $(seq 9); do other=$x; done; bash -c 'echo $other'": "$other",
		`other=1; echo $other`: "", `npm test "$other"`: "", "printenv PATH": "",
	} {
		got := ""
		for _, e := range analyze(t, scene, command).Effects {
			if e.Kind == action.Secret && e.Has(action.Incidental) {
				got = e.Target
			}
		}
		if got != want {
			t.Errorf("%s shows %q, want %q", command, got, want)
		}
	}
}

func TestHostPrograms(t *testing.T) {
	scene := guardtest.NewScene(t)
	for command, want := range map[string]bool{
		"docker ps": true, "timeout 5 systemctl status x": true, "xdg-open a.html": true, "crontab -l": true, "sudo ls": true,
		"docker --version": false, "./docker ps": false, "echo docker": false,
	} {
		effects := analyze(t, scene, command).Effects
		if slices.ContainsFunc(effects, func(e action.Effect) bool { return e.Has(action.Unboxed) }) != want {
			t.Errorf("%s: want unboxed %t:%s", command, want, describe(scene, effects))
		}
	}
}
