package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/console/device"
	"github.com/writ/writ/internal/host/durable"
	"golang.org/x/net/netutil"
)

// maxConnections keeps a stranger from using up the descriptors that hooks need.
const maxConnections = 128

// A door is where one kind of device reaches the console.
type door struct {
	Address string `json:"address"`
	// Secret starts every path. A browser sends a cookie to every port of its host, where an
	// agent may have a server of its own. With this as the cookie's path, such a server never gets it.
	Secret string `json:"secret"`

	kind   device.Kind
	server *http.Server
	unused bool // when it was last looked at
}

func (d *door) base() string { return "/" + d.Secret + "/" }

func (d *door) origin() string {
	if d.kind == device.Phone {
		return "https://" + d.Address
	}
	return "http://" + d.Address
}

func (d *door) link(invitation device.Invitation) Link {
	return Link{d.origin() + d.base() + "enter?code=" + invitation.Code, invitation.Expires}
}

func (c *Console) doorPath(kind device.Kind) string {
	return filepath.Join(c.Guard.Dirs.Console(), string(kind)+".json")
}

// lastDoor is empty if there was none, or if its file is damaged, which costs a new sign-in.
func (c *Console) lastDoor(kind device.Kind) (*door, error) {
	last := &door{}
	data, err := os.ReadFile(c.doorPath(kind))
	if errors.Is(err, fs.ErrNotExist) {
		return last, nil
	}
	_ = json.Unmarshal(data, last)
	return last, err
}

func loopbackAt(port int) string {
	if port == 0 {
		return ""
	}
	return net.JoinHostPort("127.0.0.1", strconv.Itoa(port))
}

// openDoor needs c.mu. A door that moves gets a new secret, as something else may now listen where it was.
func (c *Console) openDoor(kind device.Kind, address string) (*door, error) {
	if c.Life.Err() != nil {
		return nil, errors.New("the daemon is stopping: try again")
	}
	if open := c.doors[kind]; open != nil && (address == "" || address == open.Address) {
		return open, nil
	}
	last, err := c.lastDoor(kind)
	if err != nil {
		return nil, err
	}
	listener, err := c.listen(kind, address, last.Address)
	if err != nil {
		return nil, err
	}
	d := &door{Address: listener.Addr().String(), Secret: last.Secret, kind: kind}
	if d.Address != last.Address || d.Secret == "" {
		d.Secret = strings.ToLower(rand.Text()[:20])
		data, _ := json.Marshal(d)
		if err = c.revokeAll(kind); err == nil { // first, or a second try would find nothing to do
			err = durable.WriteFile(c.doorPath(kind), data, 0o600)
		}
		if err != nil {
			return nil, errors.Join(err, listener.Close())
		}
	}
	if open := c.doors[kind]; open != nil {
		_ = open.server.Close()
	} else if c.doors == nil {
		c.doors = map[device.Kind]*door{}
	}
	if c.mux == nil {
		c.mux = c.pages()
	}
	d.server = &http.Server{
		Handler: c.guarded(d), BaseContext: func(net.Listener) context.Context { return c.Life },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: time.Minute,
		MaxHeaderBytes: 64 << 10, ErrorLog: log.New(io.Discard, "", 0),
	}
	c.doors[kind] = d
	go func() { _ = d.server.Serve(listener) }()
	return d, nil
}

func (c *Console) listen(kind device.Kind, address, last string) (net.Listener, error) {
	const anyPort = "127.0.0.1:0"
	listener, err := net.Listen("tcp", cmp.Or(address, last, anyPort))
	if err != nil && address == "" && kind == device.Browser {
		listener, err = net.Listen("tcp", anyPort)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot serve the console: %w", err)
	}
	if listener = netutil.LimitListener(listener, maxConnections); kind == device.Browser {
		return listener, nil
	}
	certificate, err := c.certificate(listener.Addr())
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS13}), nil
}

// revokeAll is for a door that has moved: its devices' pages keep calling the old address, with their credentials.
func (c *Console) revokeAll(kind device.Kind) error {
	all, err := c.Devices().All()
	for _, d := range all {
		if d.Kind == kind {
			_, revokeErr := c.Revoke(d.ID)
			err = errors.Join(err, revokeErr)
		}
	}
	return err
}
