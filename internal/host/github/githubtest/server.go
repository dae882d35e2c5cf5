// Package githubtest is a local stand-in for GitHub's GraphQL API, as its documentation describes it.
package githubtest

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/host/github"
)

// Token is the only one that a server accepts. github.FindToken reads it from GH_ENTERPRISE_TOKEN.
const Token = "made-up-github-token"

// Whole is the field to Withhold to make a whole pull request unreadable.
const Whole = "*"

// A Server holds one repository. Its clock moves only in Sleep and Put.
type Server struct {
	URL string // of the API

	mu            sync.Mutex
	repository    string
	branches      []string
	generation    int
	records       map[int]*record
	now, reset    time.Time
	hourly, spent int
	script        func(Request) Fault
	log           []Request
}

// A Request is a query that came with the token, and within the limits on size.
type Request struct {
	Index         int            `json:"-"` // from 0
	Name          string         `json:"-"` // of its operation
	Nodes, Points int            `json:"-"` // as GitHub reckons them
	Query         string         `json:"query"`
	Variables     map[string]any `json:"variables"`
}

// Serve starts a server, which ends with the test. It gives each pull request in the form that
// github.Client reads back as it was. One that is Incomplete counts a review more than it lists,
// and a review may also have the state PENDING, or DISMISSED with no event to explain it.
func Serve(t testing.TB, repository string, branches []string, pulls []github.Pull) *Server {
	s := &Server{repository: repository, branches: branches, hourly: 5000, now: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)}
	s.Recreate(pulls)
	server := httptest.NewServer(http.HandlerFunc(s.serve))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/graphql"
	return s
}

func (s *Server) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// Recreate puts a new repository under the same name.
func (s *Server) Recreate(pulls []github.Pull) {
	s.locked(func() {
		s.generation++
		s.records = map[int]*record{}
		for _, pull := range pulls {
			s.records[pull.Number] = &record{Pull: pull, updated: pull.MergedAt}
			if pull.MergedAt.After(s.now) {
				s.now = pull.MergedAt.Truncate(time.Second)
			}
		}
	})
}

// Put adds or changes a pull request, a second from now.
func (s *Server) Put(pull github.Pull) {
	s.locked(func() {
		s.now = s.now.Add(time.Second)
		s.records[pull.Number] = &record{Pull: pull, updated: s.now}
	})
}

// PutAt adds or changes a pull request as of another time.
func (s *Server) PutAt(pull github.Pull, updated time.Time) {
	s.locked(func() { s.records[pull.Number] = &record{Pull: pull, updated: updated} })
}

// Delete removes a pull request without a trace.
func (s *Server) Delete(number int) { s.locked(func() { delete(s.records, number) }) }

// Withhold answers a field of a pull request with an error, until it is called with "".
func (s *Server) Withhold(number int, field string) {
	s.locked(func() { s.records[number].failing, s.records[number].failure = field, withheld })
}

// Spoil is Withhold with the error of a query that ran out of time.
func (s *Server) Spoil(number int, field string) {
	s.locked(func() { s.records[number].failing, s.records[number].failure = field, spoiled })
}

// Limit sets the points for an hour, and how many of this hour's are spent.
func (s *Server) Limit(hourly, spent int) {
	s.locked(func() { s.hourly, s.spent, s.reset = hourly, spent, s.now.Add(time.Hour) })
}

// Script is called before each answer, and may change the server. A Fault from it is the answer.
func (s *Server) Script(script func(Request) Fault) { s.locked(func() { s.script = script }) }

// Fail scripts the next requests, one fault each. A nil lets one through.
func (s *Server) Fail(faults ...Fault) {
	start := s.Requests()
	s.Script(func(r Request) Fault {
		if i := r.Index - start; i < len(faults) {
			return faults[i]
		}
		return nil
	})
}

// Sleep moves the server's clock, for a Client to use in place of waiting.
func (s *Server) Sleep(ctx context.Context, d time.Duration) error {
	s.locked(func() { s.now = s.now.Add(d) })
	return ctx.Err()
}

// Log gives the requests so far.
func (s *Server) Log() (log []Request) {
	s.locked(func() { log = slices.Clone(s.log) })
	return log
}

// Requests counts them.
func (s *Server) Requests() int { return len(s.Log()) }

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var request Request
	body, err := io.ReadAll(r.Body)
	switch {
	case r.Method != http.MethodPost || r.URL.Path != "/graphql":
		Reply(http.StatusNotFound, `{"message":"Not Found"}`)(w, r)
	case r.Header.Get("Authorization") != "Bearer "+Token:
		Reply(http.StatusUnauthorized, `{"message":"Bad credentials"}`)(w, r)
	case err != nil || json.Unmarshal(body, &request) != nil:
		Reply(http.StatusBadRequest, `{"message":"Problems parsing JSON"}`)(w, r)
	default:
		s.answer(w, r, request)
	}
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request, request Request) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case queryError:
			QueryError(e.Type, e.Message)(w, r)
		default:
			panic(e)
		}
	}()
	name, selections := parse(request.Query, request.Variables)
	nodes, requests := weigh(selections, 1)
	if nodes > maxNodes {
		panic(queryError{Type: "MAX_NODE_LIMIT_EXCEEDED", Message: fmt.Sprintf("%d possible nodes are more than %d", nodes, maxNodes)})
	}
	request.Name, request.Nodes, request.Points = name, nodes, max(1, (requests+50)/100)
	var script func(Request) Fault
	s.locked(func() {
		request.Index, script = len(s.log), s.script
		s.log = append(s.log, request)
		s.charge(w.Header(), request.Points)
	})
	if script != nil {
		if fault := script(request); fault != nil {
			fault(w, r)
			return
		}
	}
	var e execution
	reply := map[string]any{}
	s.locked(func() { reply["data"] = e.fields(s.root(), selections, nil) })
	if len(e.errors) > 0 {
		reply["errors"] = e.errors
	}
	writeJSON(w, reply)
}

// charge applies the hourly limit.
func (s *Server) charge(header http.Header, points int) {
	if !s.now.Before(s.reset) {
		s.spent, s.reset = 0, s.now.Add(time.Hour)
	}
	over := s.spent >= s.hourly
	s.spent = min(s.hourly, s.spent+points)
	header.Set("Date", s.now.UTC().Format(http.TimeFormat))
	header.Set("X-Ratelimit-Limit", strconv.Itoa(s.hourly))
	header.Set("X-Ratelimit-Used", strconv.Itoa(s.spent))
	header.Set("X-Ratelimit-Remaining", strconv.Itoa(s.hourly-s.spent))
	header.Set("X-Ratelimit-Reset", strconv.FormatInt(s.reset.Unix(), 10))
	header.Set("X-Ratelimit-Resource", "graphql")
	if over {
		panic(queryError{Type: "RATE_LIMITED", Message: "API rate limit exceeded"})
	}
}
