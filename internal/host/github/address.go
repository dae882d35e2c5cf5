package github

import (
	"cmp"
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	repositoryName = regexp.MustCompile(`^[\w][\w.-]*/[\w.-]+$`)
	// Git reads [USER@]HOST:PATH as ssh when no slash comes before the colon.
	scpLike = regexp.MustCompile(`^(?:[^/:]*@)?([^/:@]+):(.*)$`)

	gitSchemes = []string{"https", "http", "ssh", "git", "git+ssh", "ssh+git"}
	gitHosts   = []string{"github.com", "www.github.com", "ssh.github.com"}
)

// RepositoryOf gives OWNER/NAME for a remote on github.com, in any of git's spellings.
func RepositoryOf(remote string) (string, bool) {
	var host, path string
	if strings.Contains(remote, "://") {
		address, err := url.Parse(remote)
		if err != nil || !slices.Contains(gitSchemes, address.Scheme) {
			return "", false
		}
		host, path = address.Hostname(), address.Path
	} else if parts := scpLike.FindStringSubmatch(remote); parts != nil {
		host, path = parts[1], parts[2]
	}
	repository := strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if !plain(host) || !slices.Contains(gitHosts, strings.ToLower(host)) || !ValidRepository(repository) {
		return "", false
	}
	return repository, true
}

// ValidRepository reports whether a text is OWNER/NAME.
func ValidRepository(text string) bool {
	return repositoryName.MatchString(text) && !strings.HasSuffix(text, "/.") && !strings.HasSuffix(text, "/..")
}

// plain is true of visible ASCII. A host must be so before it is compared, since İ in lower case is i.
func plain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// withoutCredentials makes a remote that was given in place of a name fit to quote.
func withoutCredentials(text string) string {
	return text[strings.LastIndex(text, "@")+1:]
}

// parseAPI accepts an address that a token may go to. Its errors do not quote what may hold one.
func parseAPI(api string) (*url.URL, error) {
	address, err := url.Parse(cmp.Or(api, "https://api.github.com/graphql"))
	if err != nil || address.Hostname() == "" || !plain(address.Host) || address.User != nil || address.RawQuery != "" {
		return nil, errors.New("the address of GitHub's API must look like https://HOST/api/graphql, with no credentials or query")
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	local := ip.IsLoopback() || address.Hostname() == "localhost"
	if address.Scheme != "https" && (address.Scheme != "http" || !local) {
		return nil, errors.New("the address of GitHub's API must begin with https://, or the token would travel in the clear")
	}
	return address, nil
}
