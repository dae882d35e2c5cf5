//go:build unix

package hub

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/jackc/pgx/v5"

	"github.com/writ/writ/internal/hub"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// A site is two replicas inside the test, which take turns behind one address.
type site struct {
	t        testing.TB
	database string
	url      string
	hub      *team.Hub
	acme     team.Member

	cores    []*team.Hub
	replicas []http.Handler
	turn     atomic.Int64
	line     atomic.Pointer[line]
	machines int
}

type call struct {
	path, authorization string
	body                []byte
}

type answer struct {
	status int
	body   []byte
}

// A line stands between the machines and the replicas. With nil it drops the connection.
type line func(call) *answer

func newSite(t testing.TB) *site {
	t.Helper()
	needPostgres(t)
	owner, url := template()
	s := &site{t: t, database: "site_" + strings.ToLower(rand.Text())}
	s.copyDatabase(owner, s.database)
	t.Cleanup(func() { s.must(postgres.Exec("DROP DATABASE " + s.database + " WITH (FORCE)")) })
	for range 2 {
		s.hub = hubtest.Open(t, strings.Replace(url, "/"+owner+"?", "/"+s.database+"?", 1))
		s.cores, s.replicas = append(s.cores, s.hub), append(s.replicas, (&hub.Server{Hub: s.hub}).Handler())
	}
	s.acme = s.hub.Keeper("acme")
	s.route(s.deliver)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		a := (*s.line.Load())(call{r.URL.Path, r.Header.Get("Authorization"), body})
		if a == nil {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(a.status)
		_, _ = w.Write(a.body)
	}))
	t.Cleanup(front.Close)
	s.url = front.URL
	return s
}

func (s *site) must(err error) {
	s.t.Helper()
	writtest.Must(s.t, err)
}

func (s *site) route(l line) { s.line.Store(&l) }

// deliver is the line that does nothing wrong.
func (s *site) deliver(c call) *answer {
	request, recorder := httptest.NewRequest(http.MethodPost, c.path, bytes.NewReader(c.body)), httptest.NewRecorder()
	request.Header.Set("Authorization", c.authorization)
	turn := s.turn.Add(1)
	request.RemoteAddr = fmt.Sprintf("127.1.%d.%d:1", turn>>8&255, turn&255) // or a limit on one address would answer first
	s.replicas[turn%2].ServeHTTP(recorder, request)
	return &answer{recorder.Code, recorder.Body.Bytes()}
}

// alterNews makes the hub a dishonest one.
func (s *site) alterNews(alter func(*wire.Synced)) {
	s.route(func(c call) *answer {
		var news wire.Synced
		a := s.deliver(c)
		if c.path == wire.SyncPath && a.status == http.StatusOK && json.Unmarshal(a.body, &news) == nil {
			alter(&news)
			a.body = sure(json.Marshal(news))
		}
		return a
	})
}

func (s *site) copyDatabase(from, to string) {
	s.t.Helper()
	s.must(postgres.Exec(fmt.Sprintf("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'", from)))
	owner, _ := template()
	s.must(postgres.Exec(fmt.Sprintf("CREATE DATABASE %s TEMPLATE %s OWNER %s", to, from, owner)))
}

// backUp returns what puts the database back as it is now, under replicas that go on running.
func (s *site) backUp() (restore func()) {
	s.copyDatabase(s.database, s.database+"_backup")
	s.reconnect()
	return func() {
		s.must(postgres.Exec("DROP DATABASE " + s.database + " WITH (FORCE)"))
		s.must(postgres.Exec(fmt.Sprintf("ALTER DATABASE %s_backup RENAME TO %[1]s", s.database)))
		s.reconnect()
	}
}

func (s *site) reconnect() {
	for _, replica := range s.cores {
		replica.DB.Reset()
	}
}

// column reads the database as its superuser, who sees every tenant.
func column[T any](t testing.TB, database, query string, args ...any) []T {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), postgres.URL(database))
	writtest.Must(t, err)
	defer conn.Close(t.Context())
	rows, _ := conn.Query(t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	writtest.Must(t, err)
	return values
}

// contents is a digest of every row of every table.
func (s *site) contents() string {
	return strings.Join(column[string](s.t, s.database, `SELECT tablename || md5(query_to_xml(format('SELECT r::text FROM %I r ORDER BY 1', tablename), false, false, '')::text)
		FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`), "\n")
}

func (s *site) state(machine format.Name) string {
	return column[string](s.t, s.database, "SELECT state FROM all_machines WHERE id = $1", string(machine))[0]
}

func (s *site) invite(tenant format.Name) string {
	token, err := s.hub.Keeper(tenant).Invite(s.t.Context(), "developer@example.com")
	s.must(err)
	return token.String()
}

func (s *site) queue() []*team.Request {
	queue, err := s.acme.Queue(s.t.Context())
	s.must(err)
	return queue
}

// approveAll has both approvers say yes to all that waits.
func (s *site) approveAll() {
	for _, r := range s.queue() {
		for _, person := range approvers {
			_, _, err := s.hub.Member("acme", person).Vote(s.t.Context(), r.Key(), r.ActionHash, true, "")
			s.must(err)
		}
	}
}

func (s *site) drawn(resource format.Name) string {
	survey, err := s.acme.Survey(s.t.Context())
	s.must(err)
	return string(survey.Drawn[resource])
}

// checkExport verifies a package of a copy, or with "" of the tenant's own ledger, whose replay runs the detector again.
func (s *site) checkExport(machine format.Name) {
	s.t.Helper()
	if report, err := s.acme.Export(s.t.Context(), io.Discard, machine); err != nil || report.Code != format.OK {
		s.t.Errorf("the export of %q is %s, with %v: %v", machine, report.Code, report.Findings, err)
	}
}
