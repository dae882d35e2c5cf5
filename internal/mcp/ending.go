package mcp

import (
	"cmp"
	"context"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// lastWords is how long a client that has closed its end still gets responses, as a script that pipes requests in expects.
const lastWords = 2 * time.Second

func (p *proxy) drain(ctx context.Context) {
	for deadline := time.Now().Add(lastWords); ctx.Err() == nil && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		p.mu.Lock()
		open := len(p.awaited) + len(p.deciding)
		p.mu.Unlock()
		if open == 0 {
			return
		}
	}
}

// abandon answers each request that the server never will.
func (p *proxy) abandon(cause error) {
	p.mu.Lock()
	open := p.awaited
	p.awaited = map[jsonrpc.ID]func(*jsonrpc.Response){}
	p.mu.Unlock()
	for id, then := range open {
		then(&jsonrpc.Response{ID: id, Error: lost{cmp.Or(cause, errClientLeft)}})
	}
}

// lost is the error for a request whose end nobody saw.
type lost struct{ error }
