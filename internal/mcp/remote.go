package mcp

import (
	"context"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A Remote is a server that speaks streamable HTTP.
type Remote struct {
	URL    *url.URL
	Header http.Header
}

// Source implements [Upstream].
func (r Remote) Source() string { return r.URL.String() }

// Connect implements [sdk.Transport].
func (r Remote) Connect(ctx context.Context) (sdk.Connection, error) {
	c := &remoteConn{Remote: r, incoming: make(chan received)}
	c.life, c.end = context.WithCancel(ctx)
	var err error
	// The SDK quotes its endpoint in errors, which the model may read. So only RoundTrip knows the address, which may hold a key.
	endpoint := url.URL{Scheme: r.URL.Scheme, Host: r.URL.Host}
	c.Connection, err = (&sdk.StreamableClientTransport{Endpoint: endpoint.String(), HTTPClient: &http.Client{Transport: c}, MaxEventSize: maxMessage}).Connect(ctx)
	if err == nil {
		go c.receive()
	}
	return c, err
}

// A remoteConn does for the SDK's connection what only the SDK's own client can make it do:
// it names the protocol's version in each request, and listens for what the server says unasked.
type remoteConn struct {
	Remote
	sdk.Connection
	life     context.Context
	end      context.CancelFunc
	incoming chan received
	calls    sync.Map // by id: what ends its request

	initialize atomic.Value // its id
	version    atomic.Value
}

type received struct {
	message jsonrpc.Message
	err     error
}

var listenID, _ = jsonrpc.MakeID("writ-listen")

// Write does not wait for a call: over HTTP that lasts as long as the tool.
func (c *remoteConn) Write(ctx context.Context, message jsonrpc.Message) error {
	request, isRequest := message.(*jsonrpc.Request)
	if isRequest && request.IsCall() {
		if request.Method == "initialize" {
			c.initialize.Store(request.ID)
		}
		c.begin(ctx, request)
		return nil
	}
	if isRequest && request.Method == "notifications/cancelled" {
		defer c.forget(cancelledID(request))
		if c.version.Load() == nil {
			return nil // where there is no session, only hanging up cancels
		}
	}
	return c.Connection.Write(ctx, message)
}

func (c *remoteConn) begin(ctx context.Context, request *jsonrpc.Request) {
	ctx, hangUp := context.WithCancel(ctx)
	c.calls.Store(request.ID, hangUp)
	go func() {
		if err := c.Connection.Write(ctx, request); err != nil {
			c.forget(request.ID)
			c.deliver(received{message: failure(request.ID, err)})
		}
	}()
}

func (c *remoteConn) forget(id jsonrpc.ID) {
	if hangUp, open := c.calls.LoadAndDelete(id); open {
		// Not at once: a stream that is read to its end leaves its connection for the next call.
		time.AfterFunc(100*time.Millisecond, hangUp.(context.CancelFunc))
	}
}

// listen has the SDK read the server's own stream, as if that were the response to a call.
func (c *remoteConn) listen() {
	go func() {
		_ = c.Connection.Write(context.WithValue(c.life, listenID, true), &jsonrpc.Request{ID: listenID, Method: "listen"}) // a server need not have one
	}()
}

func (c *remoteConn) receive() {
	for {
		message, err := c.Connection.Read(c.life)
		if response, ok := message.(*jsonrpc.Response); ok {
			var result struct {
				Version string `json:"protocolVersion"`
			}
			if c.forget(response.ID); response.ID == listenID {
				time.AfterFunc(time.Second, c.listen)
			} else if c.initialize.Load() == response.ID && json.Unmarshal(response.Result, &result) == nil {
				c.version.Store(result.Version)
				c.listen()
			}
		}
		if c.deliver(received{message, err}); err != nil {
			return
		}
	}
}

func (c *remoteConn) deliver(r received) {
	select {
	case c.incoming <- r:
	case <-c.life.Done():
	}
}

func (c *remoteConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	select {
	case r := <-c.incoming:
		return r.message, r.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *remoteConn) Close() error {
	defer c.end()
	return c.Connection.Close()
}
