//go:build unix

package github_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/host/github"
)

func fakeGH(t *testing.T, script string) (folder string) {
	folder = t.TempDir()
	must(t, os.WriteFile(filepath.Join(folder, "gh"), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	return folder
}

func TestFindToken(t *testing.T) {
	const server = "https://git.example.com/api/graphql"
	echoing := fakeGH(t, `echo "$*$GH_TOKEN$GITHUB_TOKEN"`)
	gh, loggedOut := "PATH=/missing:"+echoing, "PATH="+fakeGH(t, "echo no login; exit 1")
	t.Chdir(echoing)
	t.Setenv("PATH", echoing)
	t.Setenv("GH_TOKEN", "of this process")
	for _, c := range []struct {
		name, api string
		env       []string
		want      string
	}{
		{"gh's variable comes first", "", []string{"GITHUB_TOKEN=b", "GH_TOKEN=a", gh}, "a"},
		{"a blank one is passed over", "", []string{"GH_TOKEN= ", "GITHUB_TOKEN=b\n"}, "b"},
		{"the last setting counts", "https://API.github.com:443/graphql", []string{"GH_TOKEN=a", "GH_TOKEN=b"}, "b"},
		{"gh's login", "", []string{"GH_ENTERPRISE_TOKEN=e", gh}, "auth token --hostname github.com"},
		{"a tenant's variable", "https://api.octo.ghe.com/graphql", []string{"GH_TOKEN=a", "GH_ENTERPRISE_TOKEN=e"}, "a"},
		{"a tenant's login", "https://api.octo.ghe.com/graphql", []string{gh}, "auth token --hostname octo.ghe.com"},
		{"a server's variable", server, []string{"GH_TOKEN=a", "GITHUB_ENTERPRISE_TOKEN=e"}, "e"},
		{"a server never gets github.com's", server, []string{"GH_TOKEN=a", "GITHUB_TOKEN=b", gh}, "auth token --hostname git.example.com"},
		{"nor does a look-alike", "https://api.gİthub.com/graphql", []string{"GH_TOKEN=a"}, ""},
		{"none travels in the clear", "http://git.example.com/api/graphql", []string{"GH_ENTERPRISE_TOKEN=e", gh}, ""},
		{"but on loopback", "http://[::1]:8080/graphql", []string{"GH_ENTERPRISE_TOKEN=e"}, "e"},
		{"gh is logged out", "", []string{loggedOut}, ""},
		{"gh in the working folder is not run", "", []string{"PATH=.::../" + filepath.Base(echoing)}, ""},
		{"only the given environment counts", "", nil, ""},
	} {
		if got, err := github.FindToken(t.Context(), c.api, c.env); got != c.want || (err == nil) != (got != "") {
			t.Errorf("%s: found %q, want %q: %v", c.name, got, c.want, err)
		}
	}
}
