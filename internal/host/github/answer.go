package github

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	later       = "run this again later, and it goes on from where it stopped"
	spentPoints = "GitHub's hourly rate limit is spent"
	needsAccess = "check that the token may read the repository's contents and pull requests"
)

// A remedy is how one kind of setback is retried. The wait doubles each time, unless GitHub names one.
type remedy struct {
	retries   int
	firstWait time.Duration
	advice    string
}

var (
	slowDown   = &remedy{6, time.Minute, later}
	askForLess = &remedy{maxHalvings + 2, time.Second, later}
	tryAgain   = &remedy{3, time.Second, "check the network and the API's address, then " + later}
)

// A setback is a failure that may pass.
type setback struct {
	remedy *remedy
	why    string
	wait   time.Duration
}

func (s *setback) Error() string { return s.why }

var errCursor = errors.New("GitHub no longer accepts its own cursor: " + later)

// GitHub gives some errors no type, so their words count too.
var (
	rateLimited = regexp.MustCompile(`(?i)^rate_limit|rate limit|abuse detection`)
	tooHeavy    = regexp.MustCompile(`(?i)^(resource_limits|max_node_limit)_exceeded|timed? ?out|in time\b|something went wrong`)
)

type answer struct {
	Data struct {
		Repository *repositoryNode `json:"repository"`
	} `json:"data"`
	Errors  []queryError `json:"errors"`
	Message string       `json:"message"`
}

type queryError struct {
	Type    string `json:"type"`
	Message string `json:"message"`
	Path    []any  `json:"path"`
}

func (e queryError) denied() bool { return e.Type == "FORBIDDEN" || e.Type == "INSUFFICIENT_SCOPES" }

func (e queryError) limited() bool { return rateLimited.MatchString(e.Type + " " + e.Message) }

// heavy passes over the errors that quote a name, which may be any word.
func (e queryError) heavy() bool {
	return e.Type != "NOT_FOUND" && !e.denied() && tooHeavy.MatchString(e.Type+" "+e.Message)
}

func (a *api) unanswered(err error) error {
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return &setback{remedy: askForLess, why: "GitHub did not answer in time"}
	}
	return &setback{remedy: tryAgain, why: fmt.Sprintf("GitHub could not be reached (%s)", a.quote(err.Error()))}
}

func (a *api) strange() error {
	return &setback{remedy: tryAgain, why: fmt.Sprintf("The answer from %s was not that of GitHub's GraphQL API", a.address.Host)}
}

// read gives a response's data, a setback or a final error.
func (a *api) read(response *http.Response, body []byte) (repositoryNode, error) {
	var answer answer
	// Commits may hold text in any encoding.
	malformed := json.Unmarshal(body, &answer, jsontext.AllowInvalidUTF8(true))
	if response.StatusCode != http.StatusOK {
		return repositoryNode{}, a.refusal(response, cmp.Or(answer.Message, answer.firstError()))
	}
	if malformed != nil {
		return repositoryNode{}, a.strange()
	}
	if slices.ContainsFunc(answer.Errors, queryError.limited) {
		return repositoryNode{}, limited(response.Header)
	}
	repository := answer.Data.Repository
	for _, e := range answer.Errors {
		blamed := repository != nil && repository.blame(e.Path)
		switch {
		// A pull request that fails even in the smallest page must not keep the rest from being read.
		case e.heavy() && (!blamed || a.halvings < maxHalvings):
			return repositoryNode{}, &setback{remedy: askForLess, why: fmt.Sprintf("GitHub could not finish the query (%s)", a.quote(e.Message))}
		case !blamed:
			return repositoryNode{}, a.final(e, response.Header)
		}
	}
	if repository == nil {
		if rateLimited.MatchString(answer.Message) {
			return repositoryNode{}, limited(response.Header)
		}
		return repositoryNode{}, a.strange()
	}
	a.owed = untilReset(response.Header)
	return *repository, nil
}

func (a answer) firstError() string {
	if len(a.Errors) == 0 {
		return ""
	}
	return a.Errors[0].Message
}

// refusal explains a status other than 200.
func (a *api) refusal(response *http.Response, message string) error {
	status, header := response.StatusCode, response.Header
	said := fmt.Sprintf("HTTP %d", status)
	if message != "" {
		said += ": " + a.quote(message)
	}
	switch {
	case status == http.StatusTooManyRequests, status == http.StatusForbidden && (rateLimited.MatchString(message) || namedWait(header) > 0):
		return limited(header)
	case status == http.StatusUnauthorized:
		return fmt.Errorf("GitHub refused the token (%s): %s", said, tokenAdvice(a.address))
	case status == http.StatusForbidden:
		return fmt.Errorf("GitHub denied access to %s (%s): %s", a.repository, said, needsAccess)
	case status == http.StatusBadGateway, status == http.StatusGatewayTimeout:
		return &setback{remedy: askForLess, why: fmt.Sprintf("GitHub timed out (HTTP %d)", status), wait: retryAfter(header)}
	case status >= 500:
		return &setback{remedy: tryAgain, why: fmt.Sprintf("GitHub failed (%s)", said), wait: retryAfter(header)}
	case status/100 == 3:
		return fmt.Errorf("%s answered with a redirect (%s), which the token does not follow: give the API's own address", a.address.Host, said)
	}
	return fmt.Errorf("%s refused the request (%s): check that this is the address of GitHub's GraphQL API", a.address.Host, said)
}

// final explains an error in a 200 that spoils the whole answer.
func (a *api) final(e queryError, header http.Header) error {
	switch {
	case e.Type == "NOT_FOUND":
		return fmt.Errorf("GitHub has no repository %s that this token can see: check the name, and if it is private, %s", a.repository, needsAccess)
	case e.denied():
		return fmt.Errorf("GitHub denied access to %s (%s): %s", a.repository, a.quote(e.Message), needsAccess)
	case e.Type == "INVALID_CURSOR_ARGUMENTS":
		return errCursor
	case namedWait(header) > 0:
		return limited(header)
	case e.Type == "INTERNAL" || e.Type == "SERVICE_UNAVAILABLE":
		return &setback{remedy: tryAgain, why: fmt.Sprintf("GitHub failed (%s)", a.quote(e.Message))}
	}
	return fmt.Errorf("GitHub refused the query (%s): check for a newer Writ, or for a newer version of an Enterprise Server", a.quote(e.Message))
}

// blame lays an error on the one pull request that its path leads into. It reports false if there is none.
func (r *repositoryNode) blame(path []any) bool {
	var node *pullNode
	switch {
	case len(path) >= 2 && path[1] == "pullRequest":
		node, r.withheld = r.Pull, r.Pull == nil
	case len(path) >= 4 && path[1] == "pullRequests" && path[2] == "nodes":
		index, ok := path[3].(float64)
		if !ok || index < 0 || index >= float64(len(r.Pulls.Nodes)) {
			return false
		}
		node = r.Pulls.Nodes[int(index)]
	default:
		return false
	}
	if node != nil {
		node.failed = true
	}
	return true
}

func limited(header http.Header) error {
	why := "GitHub's secondary rate limit was reached"
	if untilReset(header) > 0 {
		why = spentPoints
	}
	return &setback{remedy: slowDown, why: why, wait: namedWait(header)}
}

// namedWait is the wait that a response asks for, or 0.
func namedWait(header http.Header) time.Duration {
	if wait := retryAfter(header); wait > 0 {
		return wait
	}
	return untilReset(header)
}

func retryAfter(header http.Header) time.Duration {
	seconds, _ := strconv.ParseUint(header.Get("Retry-After"), 10, 32)
	return time.Duration(seconds) * time.Second
}

// untilReset is 0 while points remain. It goes by GitHub's clock, since this machine's may be wrong.
func untilReset(header http.Header) time.Duration {
	reset, err := strconv.ParseUint(header.Get("X-Ratelimit-Reset"), 10, 32)
	if err != nil || header.Get("X-Ratelimit-Remaining") != "0" {
		return 0
	}
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return time.Duration(max(0, int64(reset)-now.Unix())+1) * time.Second
}
