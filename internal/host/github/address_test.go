package github_test

import (
	"testing"

	"github.com/writ/writ/internal/host/github"
)

func TestRepositoryOf(t *testing.T) {
	for remote, want := range map[string]string{
		"https://github.com/octo/widgets":                 "octo/widgets",
		"https://me:hunter2@GitHub.com/Octo/Widgets.git/": "Octo/Widgets",
		"http://www.github.com/octo/.github":              "octo/.github",
		"git://github.com/octo/widgets.js.git":            "octo/widgets.js",
		"ssh://git@ssh.github.com:443/octo/widgets.git":   "octo/widgets",
		"git+ssh://git@github.com/octo/widgets":           "octo/widgets",
		"git@github.com:octo/widgets.git":                 "octo/widgets",
		"github.com:/octo/widgets":                        "octo/widgets",

		"":                                 "",
		"octo/widgets":                     "",
		"./github.com:octo/widgets":        "",
		"file://github.com/octo/widgets":   "",
		"https://example.com/octo/widgets": "",
		"https://github.com.example.com/octo/widgets": "",
		"https://github.com@example.com/octo/widgets": "",
		"git@example.com:me@github.com:octo/widgets":  "",
		"git@gİthub.com:octo/widgets":                 "",
		"https://github.com/octo":                     "",
		"https://github.com/octo/widgets/pull/1":      "",
		"https://github.com/octo/..":                  "",
		"git@github.com:octo/wid\x1bgets":             "",
	} {
		if got, ok := github.RepositoryOf(remote); got != want || ok != (want != "") {
			t.Errorf("%q gives %q and %t, want %q", remote, got, ok, want)
		}
	}
}
