package github

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/words"
)

const (
	// A page of 40 pull requests, with three lists each, costs one point.
	fullPulls, fullItems = 40, 100
	// Halving that often brings both down to one.
	maxHalvings = 6
	// regrowAfter is how many answers in a row earn pages twice the size.
	regrowAfter = 10

	maxAnswer   = 16 << 20
	longestWait = 2 * time.Hour
)

// An api asks about one repository, one request at a time, as GitHub's limits advise.
type api struct {
	Client
	address            *url.URL
	http               *http.Client
	repository, branch string
	halvings, streak   int
	owed               time.Duration // the last answer spent the last point, and more come after this long
}

type variables map[string]any

// cursor is null at the start of a list.
func cursor(text string) any {
	if text == "" {
		return nil
	}
	return text
}

func (c Client) connect(repository, branch string) (*api, error) {
	address, err := parseAPI(c.API)
	if err != nil {
		return nil, err
	}
	if c.Token == "" {
		return nil, fmt.Errorf("GitHub's API needs a token: %s", tokenAdvice(address))
	}
	if !plain(c.Token) {
		return nil, fmt.Errorf("the GitHub token has a space or another character that no token has: %s", tokenAdvice(address))
	}
	if c.Sleep == nil {
		c.Sleep = sleep
	}
	return &api{Client: c, address: address, repository: repository, branch: branch, http: &http.Client{
		Timeout:       cmp.Or(c.Timeout, time.Minute),
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func tokenAdvice(address *url.URL) string {
	host, variables := loginFor(address)
	return fmt.Sprintf("put a valid one in %s, or run `gh auth login --hostname %s`", variables[0], host)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// ask runs a query until it is answered, or a kind of setback has used up its retries.
func (a *api) ask(ctx context.Context, query string, values variables) (repositoryNode, error) {
	if owed := a.owed; owed > 0 {
		a.owed = 0
		if err := a.wait(ctx, owed, spentPoints); err != nil {
			return repositoryNode{}, err
		}
	}
	values["owner"], values["name"], _ = strings.Cut(a.repository, "/")
	retries := map[*remedy]int{}
	for {
		values["items"] = max(1, fullItems>>a.halvings)
		if query == pullsQuery {
			values["pulls"] = max(1, fullPulls>>a.halvings)
		}
		repository, err := a.post(ctx, query, values)
		if ctx.Err() != nil {
			return repositoryNode{}, ctx.Err()
		}
		setback, passing := errors.AsType[*setback](err)
		if !passing {
			if a.streak++; a.streak%regrowAfter == 0 {
				a.halvings = max(0, a.halvings-1)
			}
			return repository, err
		}
		remedy, why := setback.remedy, setback.why
		if retries[remedy] == remedy.retries {
			return repositoryNode{}, fmt.Errorf("%s, %d times in a row: %s", why, remedy.retries+1, remedy.advice)
		}
		if remedy == askForLess {
			a.halvings, a.streak = min(a.halvings+1, maxHalvings), 0
			why += ", so its pages will be smaller"
		}
		if err := a.wait(ctx, cmp.Or(setback.wait, remedy.firstWait<<retries[remedy]), why); err != nil {
			return repositoryNode{}, err
		}
		retries[remedy]++
	}
}

func (a *api) wait(ctx context.Context, d time.Duration, why string) error {
	if d > longestWait {
		return fmt.Errorf("%s, and it asks for a wait of %s: %s", why, words.Roughly(d), later)
	}
	a.say("%s; waiting %s", why, d)
	return a.Sleep(ctx, d)
}

func (a *api) post(ctx context.Context, query string, values variables) (repositoryNode, error) {
	question, err := json.Marshal(map[string]any{"query": query, "variables": values})
	if err != nil {
		return repositoryNode{}, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, a.address.String(), bytes.NewReader(question))
	if err != nil {
		return repositoryNode{}, err
	}
	request.Header.Set("Authorization", "Bearer "+a.Token)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "writ")
	response, err := a.http.Do(request)
	if err != nil {
		return repositoryNode{}, a.unanswered(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxAnswer+1))
	if err != nil {
		return repositoryNode{}, &setback{remedy: askForLess, why: fmt.Sprintf("GitHub's answer broke off (%s)", a.quote(err.Error()))}
	}
	if len(body) > maxAnswer {
		return repositoryNode{}, &setback{remedy: askForLess, why: fmt.Sprintf("GitHub's answer was over %d MiB", maxAnswer>>20)}
	}
	repository, err := a.read(response, body)
	if err == nil && !repository.answers(query) {
		err = a.strange()
	}
	return repository, err
}

// answers reports whether what a query asked for is there, or an error has said why not.
func (r repositoryNode) answers(query string) bool {
	if query == pullQuery {
		return r.Pull != nil || r.withheld
	}
	return r.Pulls.Total != nil
}

// quote makes text from the other end fit for a message.
func (a *api) quote(text string) string {
	return terminal.Line(words.Shorten(strings.ReplaceAll(text, a.Token, "[token]"), 300))
}
