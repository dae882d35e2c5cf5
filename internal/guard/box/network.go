package box

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/host/proxy"
	"github.com/writ/writ/internal/host/sandbox"
)

// A network is every way into and out of a room.
type network struct {
	box     *sandbox.Box
	host    bool // the room has the host's network, and needs no relay
	private bool
	channel string // the path of its socket
	opened  func() []string
	proxy   proxy.Proxy

	mu        sync.Mutex
	listeners []net.Listener
	relays    map[relay]net.Listener
	proxyURL  string
	hosts     []string
	refused   string
	refusedAt time.Time
}

// A relay joins one port of the box's loopback to the same port of the host's.
type relay struct {
	port    int
	inwards bool
}

func newNetwork(rm *room, outside proxy.Proxy, opened func() []string) *network {
	n := &network{box: rm.box, private: rm.private, opened: opened, proxy: outside, relays: map[relay]net.Listener{}}
	n.proxy.Hosts, n.proxy.Refused = n.reachable, n.noteRefusal
	return n
}

func (r *run) openNetwork(rm *room, g grant) (*network, error) {
	n := newNetwork(rm, r.pool.outside, func() []string {
		if r.pool.Hosts == nil {
			return nil
		}
		return r.pool.Hosts(r.workspace)
	})
	n.host = g.network
	if r.pool.Channel != nil {
		listener, path, err := rm.box.ListenUnix("agent.sock")
		if err != nil {
			return nil, err
		}
		n.channel, n.listeners = path, append(n.listeners, listener)
		go serve(listener, func(conn net.Conn) { r.pool.Channel(r.id, r.workspace, conn) })
	}
	return n, nil
}

// maxConnections, on each listener, keeps contained code from using up the daemon's descriptors.
const maxConnections = 256

func serve(listener net.Listener, handle func(net.Conn)) {
	slots := make(chan struct{}, maxConnections)
	for {
		slots <- struct{}{}
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer func() { <-slots }()
			defer conn.Close()
			handle(conn)
		}()
	}
}

// connect brings the relays into line with the needs. A port that is taken is
// tried again at the next command, and does not stop this one.
func (n *network) connect(needs config.Needs) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.hosts = needs.Hosts; n.host {
		return
	}
	var wanted []relay
	for _, port := range needs.Ports {
		wanted = append(wanted, relay{port, false})
	}
	for _, port := range needs.Publish {
		if !n.private && !slices.Contains(needs.Ports, port) {
			wanted = append(wanted, relay{port, true})
		}
	}
	maps.DeleteFunc(n.relays, func(r relay, listener net.Listener) bool {
		if !slices.Contains(wanted, r) {
			listener.Close()
			return true
		}
		return false
	})
	for _, r := range wanted {
		if n.relays[r] == nil {
			n.openRelay(r)
		}
	}
}

func (n *network) openRelay(r relay) {
	listen, dial := n.box.Listen, dialLoopback
	if r.inwards {
		listen, dial = listenLoopback, n.box.Dial
	}
	listener, err := listen(r.port)
	if err != nil {
		return
	}
	n.relays[r] = listener
	go serve(listener, func(from net.Conn) {
		if to, err := dial(r.port); err == nil {
			proxy.Join(from, to)
		}
	})
}

func listenLoopback(port int) (net.Listener, error) {
	return net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

func dialLoopback(port int) (conn net.Conn, err error) {
	for _, address := range []string{"127.0.0.1", "::1"} {
		if conn, err = net.DialTimeout("tcp", net.JoinHostPort(address, strconv.Itoa(port)), 10*time.Second); err == nil {
			break
		}
	}
	return conn, err
}

func (n *network) reachable() []string {
	opened := n.opened()
	n.mu.Lock()
	defer n.mu.Unlock()
	return slices.Concat(n.hosts, opened)
}

func (n *network) noteRefusal(host string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.refused, n.refusedAt = host, time.Now()
}

// refusedSince returns the last host that the proxy refused, if that was after a time.
func (n *network) refusedSince(then time.Time) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.refusedAt.Before(then) {
		return ""
	}
	return n.refused
}

// variables point a command to the channel and the proxy. With no host to
// reach there is no proxy, as its mere presence upsets tests that mock HTTP.
func (n *network) variables(hosts []string) (entries []string, err error) {
	if n.channel != "" {
		entries = append(entries, home.ChannelVariable+"="+n.channel)
	}
	if n.host || len(hosts) == 0 {
		return entries, nil
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.proxyURL == "" {
		listener, err := n.box.Listen(0)
		if err != nil {
			return nil, fmt.Errorf("start the box's proxy: %w", err)
		}
		n.proxyURL, n.listeners = "http://"+listener.Addr().String(), append(n.listeners, listener)
		go serve(listener, n.proxy.Serve)
	}
	for _, name := range proxyVariables {
		entries = append(entries, name+"="+n.proxyURL)
	}
	for _, name := range bypassVariables {
		entries = append(entries, name+"=localhost,127.0.0.1,::1,0.0.0.0")
	}
	return append(entries, "NODE_USE_ENV_PROXY=1"), nil
}

func (n *network) close() {
	n.connect(config.Needs{})
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, listener := range n.listeners {
		listener.Close()
	}
}
