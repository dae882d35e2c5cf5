package github

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"
)

// A Client reads from one GitHub.
type Client struct {
	API      string // the GraphQL URL; "" is github.com's
	Token    string
	Cache    string            // a folder; with "", nothing is kept
	Progress func(text string) // may be nil

	Timeout time.Duration                              // for one request; 0 is a minute
	Sleep   func(context.Context, time.Duration) error // nil really waits
}

// Merged visits every merged pull request of OWNER/NAME, into any branch, once each and by rising
// number. It visits none until all are read, and fails if the repository or the branch does not
// exist. unread is how many more GitHub counts than could be read.
func (c Client) Merged(ctx context.Context, repository, branch string, visit func(Pull)) (unread int, err error) {
	if !ValidRepository(repository) {
		return 0, fmt.Errorf("a repository on GitHub is named OWNER/NAME, and %q is not", withoutCredentials(repository))
	}
	api, err := c.connect(repository, branch)
	if err != nil {
		return 0, err
	}
	if c.Cache == "" {
		if c.Cache, err = os.MkdirTemp("", "writ-github-"); err != nil {
			return 0, err
		}
		defer os.RemoveAll(c.Cache)
	}
	cache, err := openCache(ctx, c.Cache, strings.ToLower(api.address.Host+"/"+repository), c.say)
	if err != nil {
		return 0, err
	}
	defer cache.close()
	update := update{api: api, cache: cache}
	if err := update.run(ctx); err != nil {
		return 0, err
	}
	if err := cache.each(ctx, visit); err != nil {
		return 0, err
	}
	if err := cache.compact(); err != nil {
		c.say("The cache of pull requests could not be made smaller: %v", err)
	}
	return max(0, update.total-len(cache.slots)), nil
}

func (c Client) say(format string, values ...any) {
	if c.Progress != nil {
		c.Progress(fmt.Sprintf(format, values...))
	}
}
