//go:build unix

package hub

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/internal/writtest"
	"github.com/writ/writ/verify/format"
)

// A balancer gives each connection to the next replica that takes it, and notes what the replicas acknowledge.
type balancer struct {
	url      string
	replicas []string
	next     atomic.Int64
	served   [2]atomic.Int64

	// gate is held to read by each call under way, so that closing it waits for those and refuses the rest.
	gate sync.RWMutex

	mu           sync.Mutex
	heads        map[format.Name]format.Head
	reservations []format.Name
	witnessed    chan struct{} // has word of each batch that is taken, for anyone who is waiting
}

func newBalancer(t testing.TB, replicas ...string) *balancer {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	writtest.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	b := &balancer{url: "http://" + listener.Addr().String(), replicas: replicas, heads: map[format.Name]format.Head{}, witnessed: make(chan struct{})}
	go func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			go b.connect(client)
		}
	}()
	return b
}

func (b *balancer) connect(client net.Conn) {
	defer client.Close()
	first := int(b.next.Add(1))
	for i := range b.replicas {
		which := (first + i) % len(b.replicas)
		if replica, err := net.Dial("tcp", b.replicas[which]); err == nil {
			defer replica.Close()
			for calls, answers := bufio.NewReader(client), bufio.NewReader(replica); b.pass(calls, answers, replica, client); {
				b.served[which].Add(1)
			}
			return
		}
	}
}

func (b *balancer) pass(calls, answers *bufio.Reader, replica, client io.Writer) bool {
	request, err := http.ReadRequest(calls)
	if err != nil || !b.gate.TryRLock() {
		return false
	}
	defer b.gate.RUnlock()
	var asked bytes.Buffer
	if request.Body = io.NopCloser(io.TeeReader(request.Body, &asked)); request.Write(replica) != nil {
		return false
	}
	response, err := http.ReadResponse(answers, request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	said, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode == http.StatusOK {
		b.note(request, asked.Bytes(), said)
	}
	response.Body = io.NopCloser(bytes.NewReader(said))
	return err == nil && response.Write(client) == nil
}

func (b *balancer) note(request *http.Request, asked, said []byte) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch from, _ := wire.ParseCredential(request.Header.Get("Authorization")); request.URL.Path {
	case wire.ReservePath:
		var r format.Reservation
		insist(json.Unmarshal(asked, &r))
		b.reservations = append(b.reservations, r.ID)
	case wire.SyncPath:
		var news wire.Synced
		if insist(json.Unmarshal(said, &news)); news.Head.Size > b.heads[from.Machine].Size {
			b.heads[from.Machine] = news.Head
			select {
			case b.witnessed <- struct{}{}:
			default:
			}
		}
	}
}
