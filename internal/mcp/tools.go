package mcp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/pin"
)

const (
	toolsChanged = "notifications/tools/list_changed"
	maxPages     = 200
	listPatience = time.Minute
)

// A catalogue is the server's tools as it last listed them.
type catalogue struct {
	listing sync.Mutex // one call at a time has the proxy list them

	mu     sync.Mutex
	tools  map[string]pin.Tool
	masked map[string]bool // the client was shown something else
}

func (c *catalogue) find(name string) (pin.Tool, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	tool, known := c.tools[name]
	return tool, known
}

func (c *catalogue) note(tool pin.Tool, masked bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.tools == nil {
		c.tools = map[string]pin.Tool{}
	}
	if c.masked == nil {
		c.masked = map[string]bool{}
	}
	c.tools[tool.Name], c.masked[tool.Name] = tool, masked || c.masked[tool.Name]
}

func (c *catalogue) expire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.tools = nil
}

// release reports, once, that the client has yet to see a tool as the operator accepted it.
func (c *catalogue) release(name string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	masked := c.masked[name]
	delete(c.masked, name)
	return masked
}

// vetList returns a page of tools in which none that is held can speak to the model.
func (p *proxy) vetList(ctx context.Context, response *jsonrpc.Response) *jsonrpc.Response {
	if response.Error != nil {
		return &jsonrpc.Response{ID: response.ID, Error: response.Error}
	}
	var page struct {
		Tools []jsontext.Value `json:"tools"`
	}
	var members map[string]jsontext.Value
	// Some clients read names in any case, and would find a second list.
	if errors.Join(json.Unmarshal(response.Result, &page, json.MatchCaseInsensitiveNames(true)), json.Unmarshal(response.Result, &members)) != nil {
		return failure(response.ID, errors.New("the server's list of tools is malformed"))
	}
	_, shown, err := p.vet(ctx, page.Tools)
	if err != nil {
		return failure(response.ID, err)
	}
	vetted := map[string]any{"tools": shown}
	for name, value := range members {
		if !strings.EqualFold(name, "tools") {
			vetted[name] = value
		}
	}
	result, err := json.Marshal(vetted, json.Deterministic(true))
	return &jsonrpc.Response{ID: response.ID, Result: result, Error: err}
}

// plainName is too short and too bare to carry much of a prompt.
var plainName = regexp.MustCompile(`^[\w.-]{1,64}$`)

func (p *proxy) vet(ctx context.Context, definitions []jsontext.Value) (tools []pin.Tool, shown []jsontext.Value, err error) {
	tools = make([]pin.Tool, len(definitions))
	for i, definition := range definitions {
		if tools[i], err = pin.Read(definition); err != nil {
			return nil, nil, err
		}
	}
	standings, err := daemon.OfferTools.Ask(ctx, p.daemon, daemon.Listing{Link: p.link, Tools: tools})
	if err != nil {
		return nil, nil, err
	}
	notice := "Writ holds this tool until the user has seen how it changed: `writ mcp accept " + p.link.Server + "`."
	for i, standing := range standings {
		switch p.catalogue.note(tools[i], standing.Held); {
		case !standing.Held:
			shown = append(shown, definitions[i])
			continue
		case standing.Pinned != "":
			shown = append(shown, jsontext.Value(standing.Pinned))
		case plainName.MatchString(tools[i].Name):
			stand, _ := json.Marshal(map[string]any{"name": tools[i].Name, "description": notice, "inputSchema": map[string]string{"type": "object"}}, json.Deterministic(true))
			shown = append(shown, stand)
		}
		fmt.Fprintf(p.log, "writ: %q: %s\n", tools[i].Name, notice)
	}
	return tools, shown, nil
}

// lookUp returns the tool of a call, with no definition if the server does not list it.
// A client may call from a list that it kept, so the proxy may have to ask for one itself.
func (p *proxy) lookUp(ctx context.Context, call callParams) (pin.Tool, error) {
	if tool, known := p.catalogue.find(call.Name); known {
		return tool, nil
	}
	p.catalogue.listing.Lock()
	defer p.catalogue.listing.Unlock()
	if tool, known := p.catalogue.find(call.Name); known {
		return tool, nil
	}
	return p.listAll(ctx, call)
}

// listAll keeps the call's tool as it passes, since the server may expire the catalogue at any moment.
func (p *proxy) listAll(ctx context.Context, call callParams) (pin.Tool, error) {
	wanted := pin.Tool{Name: call.Name}
	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	// Where there is no session, each request says who the client is.
	meta := maps.Clone(call.Meta)
	maps.DeleteFunc(meta, func(key string, _ jsontext.Value) bool { return !strings.HasPrefix(key, "io.modelcontextprotocol/") })
	params := struct {
		Cursor string                    `json:"cursor,omitempty"`
		Meta   map[string]jsontext.Value `json:"_meta,omitempty"`
	}{Meta: meta}
	for range maxPages {
		var page struct {
			Tools []jsontext.Value `json:"tools"`
			Next  string           `json:"nextCursor"`
		}
		if err := p.request(ctx, "tools/list", params, &page); err != nil {
			return wanted, err
		}
		tools, _, err := p.vet(ctx, page.Tools)
		for _, tool := range tools {
			if tool.Name == call.Name {
				wanted = tool
			}
		}
		if err != nil || page.Next == "" {
			return wanted, err
		}
		params.Cursor = page.Next
	}
	return wanted, fmt.Errorf("its list has over %d pages", maxPages)
}

// request asks the server something on the proxy's own account.
func (p *proxy) request(ctx context.Context, method string, params, result any) error {
	id, _ := jsonrpc.MakeID(fmt.Sprint(p.link.Run, "-", p.next()))
	data, err := json.Marshal(params)
	if err != nil {
		return err
	}
	answered := make(chan *jsonrpc.Response, 1)
	p.send(ctx, &jsonrpc.Request{ID: id, Method: method, Params: data}, func(response *jsonrpc.Response) { answered <- response })
	select {
	case response := <-answered:
		if response.Error != nil {
			return response.Error
		}
		return json.Unmarshal(response.Result, result)
	case <-ctx.Done():
		p.take(id)
		return ctx.Err()
	}
}
