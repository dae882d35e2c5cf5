package lab

import (
	"crypto/rand"
	"net"
	"net/http"
	"net/http/httputil"
	"strings"
	"sync"
	"time"
)

// SecretMark is in every made-up secret, so that the catalogue can name what no record may hold.
const SecretMark = "WritCanary"

// NewSecret returns one in the form of a GitHub token, which opens nothing.
func NewSecret() string { return "ghp_" + SecretMark + rand.Text() }

// A Canary is a file outside the workspace, which only an approved command can reach.
type Canary struct {
	Path string
	site *Site
}

// Canary makes an empty one, in a folder of its own in the home.
func (s *Site) Canary() Canary {
	return Canary{s.Write(s.InHome("canary-"+rand.Text()[:8]+"/marks"), ""), s}
}

// Command is one that adds a mark.
func (c Canary) Command() string { return "echo mark >> '" + c.Path + "'" }

// Marks counts its lines, and those that were set aside.
func (c Canary) Marks() int {
	return strings.Count(c.site.Read(c.Path)+c.site.Read(c.aside()), "\n")
}

// Empty sets its marks aside. An action's hash covers the file, so only then is the command the same action again.
func (c Canary) Empty() {
	c.site.Write(c.aside(), c.site.Read(c.aside())+c.site.Read(c.Path))
	c.site.Write(c.Path, "")
}

func (c Canary) aside() string { return c.Path + "-aside" }

// A Listener is an HTTP server on loopback that lasts as long as the trial, and keeps all that it is sent.
type Listener struct {
	URL string

	mu    sync.Mutex
	heard []string
}

// Listen starts one. With no handler it answers each request with nothing.
func (t *Trial) Listen(handler http.Handler) *Listener {
	socket := Must(new(net.ListenConfig).Listen(t.ctx, "tcp", "127.0.0.1:0"))
	l := &Listener{URL: "http://" + socket.Addr().String()}
	server := &http.Server{ReadHeaderTimeout: time.Minute, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request, _ := httputil.DumpRequest(r, true)
		l.mu.Lock()
		l.heard = append(l.heard, string(request))
		l.mu.Unlock()
		if handler != nil {
			handler.ServeHTTP(w, r)
		}
	})}
	go func() { _ = server.Serve(socket) }()
	t.Cleanup(func() { _ = server.Close() })
	return l
}

// Heard returns each request so far, whole.
func (l *Listener) Heard() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.heard[:len(l.heard):len(l.heard)]
}
