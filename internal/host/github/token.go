package github

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/environ"
)

// gh may wait for a locked keyring.
const ghTimeout = 30 * time.Second

var (
	cloudVariables  = []string{"GH_TOKEN", "GITHUB_TOKEN"}
	serverVariables = []string{"GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
)

// ErrNoToken is the error for finding none.
var ErrNoToken = errors.New("there is no token")

// FindToken looks where gh does: in the variables for that API's host, then in gh's own login.
// The variables for GitHub's own hosts serve no other.
func FindToken(ctx context.Context, api string, env []string) (string, error) {
	address, err := parseAPI(api)
	if err != nil {
		return "", err
	}
	host, variables := loginFor(address)
	if token := environ.Get(env, variables...); token != "" {
		return token, nil
	}
	if token := askGH(ctx, host, env); token != "" {
		return token, nil
	}
	return "", fmt.Errorf("%w for %s: %s", ErrNoToken, host, tokenAdvice(address))
}

func askGH(ctx context.Context, host string, env []string) (token string) {
	gh := environ.Program(env, "gh")
	if gh == "" {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, gh, "auth", "token", "--hostname", host)
	// In a codespace gh would answer with github.com's variable for any host.
	command.Env = slices.DeleteFunc(slices.Clone(env), func(entry string) bool { return environ.Sets(entry, cloudVariables...) })
	command.WaitDelay = time.Second
	output, err := command.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// loginFor gives gh's name for an API's host, and the variables that hold its token.
func loginFor(api *url.URL) (host string, variables []string) {
	host = strings.TrimSuffix(strings.ToLower(api.Host), ":443")
	if host == "api.github.com" || strings.HasSuffix(host, ".ghe.com") {
		return strings.TrimPrefix(host, "api."), cloudVariables
	}
	return host, serverVariables
}
