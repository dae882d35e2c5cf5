package github

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/host/terminal"
)

func FuzzRepositoryOf(f *testing.F) {
	for _, remote := range []string{"https://me:pw@github.com/o/n.git/", "git@github.com:o/n", "ssh://git@ssh.github.com:443/o/n", "o/n"} {
		f.Add(remote)
	}
	f.Fuzz(func(t *testing.T, remote string) {
		name, ok := RepositoryOf(remote)
		if !ok {
			return
		}
		again, _ := RepositoryOf("https://github.com/" + name + ".git")
		if again != name || strings.Count(name, "/") != 1 || !plain(name) || !strings.Contains(strings.ToLower(remote), "github.com") {
			t.Fatalf("%q gives %q, and that gives %q", remote, name, again)
		}
	})
}

func FuzzAnswer(f *testing.F) {
	const token = "made-up-token"
	f.Add(200, "", `{"data":{"repository":{"pullRequests":{"totalCount":2,"nodes":[null,{"number":1,"author":{"__typename":"Bot"},
		"commits":{"nodes":[null,{"commit":{"authoredDate":"0000-01-01T00:00:00+01:00"}}]},"timelineItems":{"nodes":[null,{}]},
		"reviews":{"totalCount":2,"nodes":[null,{"state":"DISMISSED"}]}}]}}},
		"errors":[{"message":"No","path":["repository","pullRequests","nodes",1,"author"]}]}`)
	f.Add(200, "", `{"data":{"repository":{"pullRequest":null}},"errors":[{"path":["repository","pullRequest"]},{"message":"\u001b"}]}`)
	f.Add(403, "99999999999", `{"message":"`+token+`"}`)
	f.Add(500, "-1", `{"message":"`+token+`"}`)
	f.Fuzz(func(t *testing.T, status int, wait, body string) {
		a := api{Client: Client{Token: token}, address: &url.URL{Host: "example.com"}}
		header := http.Header{"Retry-After": {wait}, "X-Ratelimit-Reset": {wait}, "X-Ratelimit-Remaining": {wait[:min(1, len(wait))]}}
		if namedWait(header) < 0 {
			t.Fatalf("would wait %s", namedWait(header))
		}
		repository, err := a.read(&http.Response{StatusCode: status, Header: header}, []byte(body))
		if err != nil && (terminal.Line(err.Error()) != err.Error() || strings.Contains(err.Error(), token)) {
			t.Fatalf("shows %q", err)
		}
		for _, node := range append(repository.Pulls.Nodes, repository.Pull) {
			if node == nil {
				continue
			}
			if pull := node.entry().Pull; node.failed && !pull.Incomplete || len(pull.Reviews) > len(node.Reviews.Nodes) {
				t.Fatalf("read %+v", pull)
			}
		}
	})
}

// Whatever is written over a cache, what is left of it is a beginning of what it held.
func FuzzCacheFile(f *testing.F) {
	f.Add(uint16(0), []byte("\n"))
	f.Add(uint16(300), []byte("7"))
	f.Add(uint16(65535), []byte("00000000 {}\n"))
	folder := f.TempDir()
	f.Fuzz(func(t *testing.T, offset uint16, damage []byte) {
		check := func(err error) {
			if err != nil {
				t.Fatal(err)
			}
		}
		c, err := openCache(t.Context(), folder, "key", t.Logf)
		check(err)
		defer c.close()
		check(c.clear())
		for _, e := range []entry{{Pull: &Pull{Number: 1}}, {Pull: &Pull{Number: 2}}, {Place: &place{Cursor: "c"}}, {Gone: 1}} {
			check(c.add(e))
		}
		whole, err := os.ReadFile(c.file.Name())
		check(err)
		_, err = c.file.WriteAt(damage, min(int64(offset), c.size))
		check(err)
		check(c.load())
		left, err := os.ReadFile(c.file.Name())
		check(err)
		var visited []int
		check(c.each(t.Context(), func(p Pull) { visited = append(visited, p.Number) }))
		if !strings.HasPrefix(string(whole), string(left)) || !slices.Equal(visited, c.numbers()) {
			t.Fatalf("visited %v in %q", visited, left)
		}
	})
}
