//go:build unix

package hub

import (
	"bytes"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/hub/wire"
)

var (
	member   = regexp.MustCompile(`"\w+":("[^"]*"|\d+|\[\])`)
	oddities = []string{
		`null`, `""`, `"\u0000"`, `"0000-00-00T00:00:00.000000Z"`, `"0000-01-01T00:00:00Z"`, `-1`, `0`, `9007199254740992`, `18446744073709551615`, `[null]`, `[{}]`, `[-1]`, `{}`,
		"\"\xff\"", `"` + strings.Repeat("a", 20_000) + `"`,
	}
)

// spoilt returns a body with each value of its first line made odd in each way, and some that are no JSON at all.
func spoilt(body []byte) [][]byte {
	bodies := [][]byte{nil, []byte("null"), []byte("[]"), []byte("{}"), []byte("{}\n\n"), bytes.Repeat([]byte("["), 100_000), body[:len(body)/2]}
	first, _, _ := bytes.Cut(body, []byte("\n"))
	for _, at := range member.FindAllSubmatchIndex(first, 24) {
		for _, odd := range oddities {
			bodies = append(bodies, slices.Concat(body[:at[2]], []byte(odd), body[at[3]:]))
		}
	}
	return bodies
}

func TestNoBodyMakesAFault(t *testing.T) {
	s := newSite(t)
	m := s.machine("acme")
	calls := m.goodCalls()
	calls[wire.JoinPath] = call{path: wire.JoinPath, body: []byte(`{"token":"` + s.invite("acme") + `","secret":"` + strings.Repeat("s", 26) + `","ledger":"l","name":"n"}`)}
	delete(calls, wire.LeavePath) // which reads none
	delete(calls, wire.SurveyPath)
	// So that each queue is taken in, whatever came before.
	queue := calls[wire.QueuePath]
	queue.body = bytes.Replace(queue.body, []byte(`,"replaces":""`), nil, 1)
	calls[wire.QueuePath] = queue
	for _, path := range slices.Sorted(maps.Keys(calls)) {
		c := calls[path]
		for _, body := range spoilt(c.body) {
			if a := s.deliver(call{path, c.authorization, body}); a.status >= http.StatusInternalServerError {
				t.Errorf("%s gives %d for %.700q", path, a.status, body)
			}
			if path == wire.QueuePath {
				s.queue()
				s.deliver(call{path, c.authorization, []byte("{}")})
			}
		}
		if a := s.deliver(call{path, c.authorization, make([]byte, wire.MaxBody+1)}); a.status != http.StatusRequestEntityTooLarge {
			t.Errorf("%s gives %d for too much", path, a.status)
		}
	}
	m.sync()
	m.sync()
	m.checkInStep()
	s.checkExport("")
}

// FuzzSync holds that, whatever is sent in a machine's name, its copy gains only records that it has signed for.
func FuzzSync(f *testing.F) {
	s := newSite(f)
	m := s.machine("acme")
	good := m.goodCalls()[wire.SyncPath]
	own := recordsOf(m.Guard.Ledger)
	// Each process of the fuzzer has keys of its own, so an input is an edit of the call.
	f.Add(uint16(0), uint8(0), []byte(nil))
	f.Add(uint16(1), uint8(0), []byte(`"commissions":[null],`))
	f.Add(uint16(len(good.body)-20), uint8(1), []byte("\n"))
	f.Fuzz(func(t *testing.T, at uint16, cut uint8, put []byte) {
		from := int(at) % len(good.body)
		body := slices.Concat(good.body[:from], put, good.body[min(from+int(cut), len(good.body)):])
		if a := s.deliver(call{good.path, good.authorization, body}); a.status >= http.StatusInternalServerError {
			t.Errorf("the status is %d", a.status)
		} else if a.status == http.StatusConflict { // or no later input would be read
			column[bool](t, s.database, "UPDATE all_machines SET state = 'active' RETURNING true")
		}
		for _, record := range sure(s.acme.History(t.Context(), m.id, 0, 5)) {
			if record.Index >= uint64(len(own)) || own[record.Index] != string(record.Body) {
				t.Errorf("the copy has %s", record.Body)
			}
		}
	})
}
