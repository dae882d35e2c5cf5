// Package mcp is Writ's front door for the Model Context Protocol: a proxy that
// governs a server's tools, and a server that gives an agent its side of Writ.
//
// The proxy relays whole JSON-RPC messages, on the SDK's transports. So whatever
// it has no part in passes through, in any version of the protocol.
package mcp

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/writ/writ/internal/daemon"
)

// maxMessage is four times the SDK's own limit, so that the proxy is not what refuses a result.
const maxMessage = 64 << 20

// An Upstream is the server behind a proxy.
type Upstream interface {
	sdk.Transport
	// Source is its command line or address.
	Source() string
	// Name is a name for it that comes from the operator's settings, and not from its own word.
	Name() string
}

// A proxy stands between one client and one server.
type proxy struct {
	daemon         daemon.Client
	link           daemon.Link
	client, server sdk.Connection
	log            io.Writer
	work           sync.WaitGroup
	catalogue      catalogue
	handing        sync.Mutex // held while a call leaves deciding, so that no cancellation overtakes it

	mu       sync.Mutex
	awaited  map[jsonrpc.ID]func(*jsonrpc.Response) // requests that are with the server
	deciding map[jsonrpc.ID]context.CancelFunc      // calls that are not yet
	paused   map[string]permit                      // calls that wait for the client's input
	counter  int
}

// Proxy relays between a client on the standard streams and a server, until either ends.
func Proxy(ctx context.Context, d daemon.Client, name string, upstream Upstream, log io.Writer) (err error) {
	p := &proxy{
		daemon: d, link: daemon.Link{Run: newRun(), Server: name, Source: upstream.Source()}, log: log,
		awaited: map[jsonrpc.ID]func(*jsonrpc.Response){}, deciding: map[jsonrpc.ID]context.CancelFunc{}, paused: map[string]permit{},
	}
	if p.client, err = (&sdk.StdioTransport{MaxLineLength: maxMessage}).Connect(ctx); err != nil {
		return err
	}
	if p.server, err = upstream.Connect(ctx); err != nil {
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	context.AfterFunc(ctx, func() { _ = p.server.Close() }) // or a write to a server that has stopped reading never ends
	p.work.Go(func() { end(relay(ctx, p.server, p.fromServer, "server")) })
	err = relay(ctx, p.client, p.fromClient, "client")
	if ctx.Err() == nil && errors.Is(err, io.EOF) {
		p.drain(ctx)
	}
	end(err)
	if err = context.Cause(ctx); errors.Is(err, errClientLeft) || errors.Is(err, context.Canceled) {
		err = nil
	}
	if closeErr := p.server.Close(); err != nil && closeErr != nil {
		err = fmt.Errorf("%w (%w)", err, closeErr)
	}
	p.abandon(err)
	p.work.Wait()
	return err
}

func newRun() string { return "mcp-" + strings.ToLower(rand.Text()[:16]) }

var errClientLeft = fmt.Errorf("the client left: %w", io.EOF)

func relay(ctx context.Context, from sdk.Connection, handle func(context.Context, jsonrpc.Message), who string) error {
	for {
		message, err := from.Read(ctx)
		switch {
		case errors.Is(err, io.EOF) && who == "client":
			return errClientLeft
		case errors.Is(err, io.EOF):
			return errors.New("the server ended")
		case err != nil:
			return fmt.Errorf("cannot read the %s: %w", who, err)
		}
		handle(ctx, message)
	}
}

func (p *proxy) fromClient(ctx context.Context, message jsonrpc.Message) {
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case isRequest && request.Method == "tools/call":
		if request.IsCall() { // without an id nobody could be told no, so it is dropped
			p.call(ctx, request)
		}
	case isRequest && request.IsCall() && request.Method == "tools/list":
		p.send(ctx, request, func(response *jsonrpc.Response) { p.reply(p.vetList(ctx, response)) })
	case isRequest && request.IsCall():
		p.send(ctx, request, p.reply)
	case isRequest && request.Method == "notifications/cancelled":
		p.cancel(ctx, request)
	default:
		p.tell(ctx, message)
	}
}

func (p *proxy) fromServer(ctx context.Context, message jsonrpc.Message) {
	switch message := message.(type) {
	case *jsonrpc.Response:
		// One that nothing awaits is dropped. A lax client could take it for a list of tools that was never vetted.
		if then := p.take(message.ID); then != nil {
			then(message)
		}
	case *jsonrpc.Request:
		if message.Method == toolsChanged {
			p.catalogue.expire()
		}
		_ = p.client.Write(ctx, message) // a client that has gone ends the proxy by itself
	}
}

// send passes a request to the server, and its one response to then.
func (p *proxy) send(ctx context.Context, request *jsonrpc.Request, then func(*jsonrpc.Response)) {
	p.mu.Lock()
	_, taken := p.awaited[request.ID]
	if !taken {
		p.awaited[request.ID] = then
	}
	p.mu.Unlock()
	if taken {
		then(failure(request.ID, errors.New("a request with this id is under way")))
	} else if err := p.server.Write(ctx, request); err != nil && p.take(request.ID) != nil {
		then(failure(request.ID, err))
	}
}

func (p *proxy) take(id jsonrpc.ID) func(*jsonrpc.Response) {
	p.mu.Lock()
	defer p.mu.Unlock()
	then := p.awaited[id]
	delete(p.awaited, id)
	return then
}

// tell passes on what has no response.
func (p *proxy) tell(ctx context.Context, message jsonrpc.Message) {
	if err := p.server.Write(ctx, message); err != nil && ctx.Err() == nil {
		fmt.Fprintln(p.log, "writ: a message did not reach the server:", err)
	}
}

func (p *proxy) reply(response *jsonrpc.Response) {
	if !errors.Is(response.Error, errCancelled) {
		_ = p.client.Write(context.Background(), response)
	}
}

var errCancelled = errors.New("the client cancelled the request")

// cancel stops a call that is still being decided, or else passes the cancellation on.
func (p *proxy) cancel(ctx context.Context, notice *jsonrpc.Request) {
	id := cancelledID(notice)
	p.handing.Lock()
	defer p.handing.Unlock()
	p.mu.Lock()
	if stop := p.deciding[id]; stop != nil {
		stop()
	}
	p.mu.Unlock()
	if then := p.take(id); then != nil {
		p.tell(ctx, notice)
		then(&jsonrpc.Response{ID: id, Error: errCancelled})
	}
}

func cancelledID(notice *jsonrpc.Request) jsonrpc.ID {
	var params struct {
		ID any `json:"requestId"`
	}
	_ = json.Unmarshal(notice.Params, &params) // no request has the zero id
	id, _ := jsonrpc.MakeID(params.ID)
	return id
}

// errRejected is what the SDK wraps round any fault of HTTP. It says nothing of the cause.
var errRejected = &jsonrpc.Error{Code: -32005}

// failure keeps the server's own error, if that is the cause.
func failure(id jsonrpc.ID, cause error) *jsonrpc.Response {
	if own, ok := errors.AsType[*jsonrpc.Error](cause); ok && !errors.Is(own, errRejected) {
		return &jsonrpc.Response{ID: id, Error: own}
	}
	return &jsonrpc.Response{ID: id, Error: &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: cause.Error()}}
}
