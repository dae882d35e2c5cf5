package mcp

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// launchers say how a server starts, and not which it is.
	launchers = strings.Fields(`npx bunx pnpm pnpx yarn dlx npm exec node bun deno tsx uv uvx pipx python python3 py go cargo docker podman
		java dotnet env sh bash cmd c run tool mcp-remote`)
	// valued are their options that take the next word.
	valued = strings.Fields(`-e -v -p -r -u -w --env --env-file --volume --mount --network --name --user --from --with --python --require --import`)
	// commonplaces are names that many servers have, so the folder or scope before one says more.
	commonplaces = strings.Fields(`mcp mcp-server index main server cli app dist build src bin lib`)
)

// namePart drops a scope's mark, a version, a tag and a file's ending.
var namePart = regexp.MustCompile(`^@?([A-Za-z0-9][\w-]{0,63})?`)

func stem(part string) string { return namePart.FindStringSubmatch(part)[1] }

// Name implements [Upstream]. It never comes from the server's own arguments, which may hold a secret.
func (c Command) Name() string {
	for i, word := range c.Argv {
		address, err := url.Parse(word)
		switch {
		case i > 0 && c.Argv[i-1] == "-c":
			return Command{Argv: strings.Fields(word)}.Name()
		case strings.HasPrefix(word, "-") || i > 0 && slices.Contains(valued, c.Argv[i-1]):
		case err == nil && address.Host != "" && strings.HasPrefix(address.Scheme, "http"):
			return Remote{URL: address}.Name()
		case !strings.Contains(word, "=") && !slices.Contains(launchers, stem(filepath.Base(word))):
			return nameInPath(word)
		}
	}
	return "server"
}

func nameInPath(word string) string {
	path, _ := filepath.Abs(word)
	for _, part := range slices.Backward(strings.Split(filepath.ToSlash(path), "/")) {
		if name := stem(part); name != "" && !slices.Contains(commonplaces, name) {
			return name
		}
	}
	return "server"
}

// Name implements [Upstream].
func (r Remote) Name() string {
	return strings.Trim(strings.ReplaceAll(r.URL.Hostname(), ":", "-"), "-")
}
