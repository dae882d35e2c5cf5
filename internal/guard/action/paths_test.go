package action_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/guardtest"
)

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestTouch(t *testing.T) {
	s := guardtest.NewScene(t)
	link(t, ".env", s.Workspace+"/notes.txt")
	link(t, "loop", s.Workspace+"/loop")
	link(t, s.Home+"/.claude/new.json", s.Workspace+"/dangling")
	link(t, s.Workspace+"/docs", s.Home+"/.config")

	read := func(path string) action.Access { return action.Access{Kind: action.Read, Path: path} }
	write := func(path string) action.Access { return action.Access{Kind: action.Write, Path: path} }
	remove := func(path string) action.Access {
		return action.Access{Kind: action.Delete, Path: path, Recursive: true, NoFollow: true}
	}
	for access, want := range map[action.Access]string{
		read("docs/../README.md"):        "read workspace []",
		read("../project-two/a"):         "read home []",
		read("/etc/hostname"):            "read system []",
		read(""):                         "read unknown []",
		read("loop"):                     "read workspace []",
		read(".ENV"):                     "secret workspace []",
		read(".env.example"):             "read workspace []",
		read("notes.txt"):                "secret workspace []",
		read("link-out/config"):          "secret home []",
		read("/proc/self/environ"):       "secret system []",
		read("../.local/state/writ/key"): "read home [guard]",

		write("src/new/file.go"):                             "write workspace []",
		write("dangling"):                                    "write home []",
		write(".env"):                                        "write workspace [credentials]",
		write(".git/hooks/pre-commit"):                       "write workspace [runs-later]",
		write(".github/workflows/ci.yml"):                    "write workspace [runs-later]",
		write(".gitignore"):                                  "write workspace []",
		write(".claude/worktrees/a/main.go"):                 "write workspace []",
		write(".Claude/Settings.local.json"):                 "write workspace [guard]",
		write("link-out/../.claude/settings.json"):           "write home [guard]",
		write("docs/writ/policy/x.cedar"):                    "write workspace [guard]",
		write("/proc/self/cwd/.codex/config.toml"):           "write system [guard]",
		write("/dev/stdin"):                                  "write system []",
		write("/dev/fd/3"):                                   "write system []",
		write("../.codex/work.config.toml"):                  "write home [guard]",
		read("../.local/state"):                              "read home [guard]",
		write("/dev/nvme0n1p1"):                              "write system [vital]",
		remove("build"):                                      "delete workspace [recursive]",
		remove("link-out"):                                   "delete workspace [recursive]",
		remove("link-out/"):                                  "delete home [credentials recursive]",
		remove(".claude"):                                    "delete workspace [guard recursive]",
		remove(".git"):                                       "delete workspace [everything recursive runs-later]",
		remove("../.local"):                                  "delete home [guard recursive]",
		remove(".."):                                         "delete home [everything guard recursive vital]",
		remove("/usr/"):                                      "delete system [recursive vital]",
		remove("/tmp/scratch"):                               "delete temp [recursive]",
		{Kind: action.Write, Path: ".codex", NoFollow: true}: "write workspace [runs-later]",
		{Kind: action.Read, Path: ".env", NamesOnly: true}:   "read workspace [names-only]",
	} {
		access.Dir = s.Workspace
		e, _ := s.Touch(access)
		if got := fmt.Sprint(e.Kind, " ", e.Zone, " ", e.Traits); got != want {
			t.Errorf("%s %q: got %s, want %s", access.Kind, access.Path, got, want)
		}
	}
	if e, ok := s.Touch(write("/dev/stderr")); ok {
		t.Errorf("a standard stream gives %+v", e)
	}
}

func TestHooksAreProtectedWhereverTheyAre(t *testing.T) {
	s := guardtest.NewScene(t)
	guardtest.WriteFile(t, s.Workspace+"/.git/config", "[core]\nhooksPath = scripts/hooks\n[include]\npath = ../team.cfg\n")
	for path, want := range map[string]bool{"scripts/hooks/pre-commit": true, "team.cfg": true, "scripts/build.sh": false} {
		if e, _ := s.Touch(action.Access{Kind: action.Write, Dir: s.Workspace, Path: path}); e.Has(action.RunsLater) != want {
			t.Errorf("%s: %+v", path, e)
		}
	}
}

func TestResolveAgreesWithTheKernel(t *testing.T) {
	s := guardtest.NewScene(t)
	link(t, "../docs", s.Workspace+"/src/up")
	link(t, "src/up/../link-out", s.Workspace+"/chain")
	names := []string{"..", ".", "", "src", "docs", "up", "chain", "link-out", "project", ".ssh", "dev"}
	random := rand.New(rand.NewPCG(1, 2))
	compared := 0
	for range 5000 {
		steps := []string{"."}
		for range random.IntN(7) {
			steps = append(steps, names[random.IntN(len(names))])
		}
		path := strings.Join(steps, "/")
		want, err := os.Stat(s.Workspace + "/" + path)
		if err != nil {
			continue
		}
		compared++
		resolved := s.Resolve(s.Workspace, path)
		if got, err := os.Lstat(resolved); err != nil || !os.SameFile(got, want) {
			t.Fatalf("%s resolves to %s", path, resolved)
		}
	}
	if compared < 500 {
		t.Errorf("only %d paths existed", compared)
	}
}

func TestSearch(t *testing.T) {
	ripgrep := action.Search{Path: ".", SkipsHidden: true, SkipsIgnored: true}
	for name, c := range map[string]struct {
		files  map[string]string
		search action.Search
		want   string
	}{
		"a clean folder":      {nil, action.Search{Path: "src"}, ""},
		"the root":            {nil, action.Search{Path: "."}, ".env"},
		"through links":       {nil, action.Search{Path: ".", SkipsHidden: true, FollowsLinks: true}, ".ssh"},
		"an excluded secret":  {nil, action.Search{Path: ".", Skips: func(rel string, _ bool) bool { return rel == ".env" }}, ""},
		"an ignored secret":   {nil, action.Search{Path: ".", SkipsIgnored: true}, ""},
		"a hidden secret":     {map[string]string{".env.local": "", ".deploy/a.pem": ""}, ripgrep, ""},
		"a deep secret":       {map[string]string{"src/a/b/server.key": ""}, ripgrep, "server.key"},
		"in an ignored tree":  {map[string]string{"build/a/server.key": ""}, ripgrep, ""},
		"sent to ignored":     {map[string]string{"build/a/server.key": ""}, action.Search{Path: "build", SkipsIgnored: true}, "server.key"},
		"brought back":        {map[string]string{".gitignore": ".env\n!.env.prod\n", ".env.prod": ""}, ripgrep, ".env.prod"},
		"by ripgrep's file":   {map[string]string{".ignore": "!.env\n"}, ripgrep, ".env"},
		"in a nested repo":    {map[string]string{"src/.git/HEAD": "", "src/.env": ""}, action.Search{Path: ".", SkipsIgnored: true}, ".env"},
		"a Python .env":       {map[string]string{"src/.env/lib/a.py": ""}, action.Search{Path: "src"}, ""},
		"named by its folder": {map[string]string{"src/.docker/config.json": ""}, action.Search{Path: "src"}, "config.json"},
	} {
		t.Run(name, func(t *testing.T) {
			s := guardtest.NewScene(t)
			for path, text := range c.files {
				guardtest.WriteFile(t, filepath.Join(s.Workspace, path), text)
			}
			c.search.Dir = s.Workspace
			var found []string
			for _, e := range s.Search(c.search)[1:] {
				found = append(found, filepath.Base(e.Target))
			}
			if got := strings.Join(found, " "); got != c.want {
				t.Errorf("found %q, want %q", got, c.want)
			}
		})
	}
}

func TestSecretVariable(t *testing.T) {
	for names, want := range map[string]bool{
		`AWS_SECRET_ACCESS_KEY github_token SECRETKEY PGPASS PGPASSWORD npm_config__authToken NPM_AUTHTOKEN apiKey
		API_KEY2 TEST_DATABASE_URL MYSQL_PWD SSH_AUTH_SOCK`: true,
		`PATH PWD OLDPWD GOPATH GOAUTH GOPRIVATE GIT_AUTHOR_NAME GIT_ASKPASS GIT_CONFIG_KEY_0 XAUTHORITY KEYTIMEOUT
		TOKENIZERS_PARALLELISM TIKTOKEN_CACHE_DIR MAX_THINKING_TOKENS PYTHON_KEYRING_BACKEND npm_package_keywords`: false,
	} {
		for name := range strings.FieldsSeq(names) {
			if action.SecretVariable(name) != want {
				t.Errorf("%s: want secret %t", name, want)
			}
		}
	}
}
