package mcp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/canon"
	"github.com/writ/writ/internal/guard"
)

const (
	// maxOpen bounds the calls that wait for a verdict, and those that wait for the client's input.
	maxOpen = 256
	// maxPause is how long a call may wait for that input, and go on with no new verdict.
	maxPause = time.Hour
)

type callParams struct {
	Name      string                    `json:"name"`
	Arguments jsontext.Value            `json:"arguments"`
	State     string                    `json:"requestState"`
	Inputs    jsontext.Value            `json:"inputResponses"`
	Meta      map[string]jsontext.Value `json:"_meta"`

	definition string // of its tool
}

// readCall refuses a name that is there twice, or in another case: the server might read the call otherwise.
func readCall(data []byte) (params callParams, ok bool) {
	var lax callParams
	err := errors.Join(json.Unmarshal(data, &params, lenientText), json.Unmarshal(data, &lax, lenientText, json.MatchCaseInsensitiveNames(true)))
	same := bytes.Equal(params.Arguments, lax.Arguments)
	if len(params.Arguments) == 0 || params.Arguments.Kind() == 'n' {
		params.Arguments = jsontext.Value("{}")
	}
	return params, err == nil && same && params.Name != "" && params.Arguments.Kind() == '{'
}

// JavaScript strings may hold half a surrogate pair.
var lenientText = jsontext.AllowInvalidUTF8(true)

// A permit is leave for one call.
type permit struct {
	id     string
	hooked bool
	began  time.Time
}

// call holds a tool call until it is decided. Other messages go on meanwhile, as a person may take minutes.
func (p *proxy) call(ctx context.Context, request *jsonrpc.Request) {
	params, ok := readCall(request.Params)
	if !ok {
		p.reply(&jsonrpc.Response{ID: request.ID, Error: &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "Writ cannot read this call's name and arguments"}})
		return
	}
	wanted, stop := context.WithCancel(ctx)
	p.handing.Lock()
	defer p.handing.Unlock()
	p.mu.Lock()
	busy := len(p.deciding) == maxOpen || p.deciding[request.ID] != nil
	if !busy {
		p.deciding[request.ID] = stop
	}
	p.mu.Unlock()
	if busy {
		stop()
		p.reply(refusal(request.ID, errors.New("Writ refused this call: too many are waiting, or one with this id is"))) //nolint:staticcheck // it is a name
		return
	}
	p.work.Go(func() {
		leave, err := p.decide(wanted, &params)
		finish := func(response *jsonrpc.Response) { p.finish(leave, params, response) }
		p.handing.Lock()
		defer p.handing.Unlock()
		switch cancelled := wanted.Err() != nil; {
		case err == nil && cancelled:
			finish(&jsonrpc.Response{ID: request.ID, Error: errCancelled})
		case err == nil:
			p.send(withParamHeaders(ctx, params.definition, params.Arguments), request, finish)
		case !cancelled:
			p.reply(refusal(request.ID, err))
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.deciding, request.ID)
		stop()
	})
}

func (p *proxy) decide(ctx context.Context, params *callParams) (permit, error) {
	tool, err := p.lookUp(ctx, *params)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return permit{}, fmt.Errorf("Writ refused this call, as it could not learn the server's tools: %w", err) //nolint:staticcheck // it is a name
	}
	params.definition = tool.Definition
	if earlier, resumes := p.resume(*params); resumes {
		return earlier, nil
	}
	id := strconv.Itoa(p.next())
	leave, err := daemon.DecideTool.Ask(ctx, p.daemon, daemon.ToolCall{Link: p.link, ID: id, Tool: tool, Arguments: params.Arguments})
	switch {
	case err != nil:
		return permit{}, err
	case leave.Held && tool.Definition != "":
		// The pins may have changed since the list was made, and the operator must find there what is now on offer.
		p.catalogue.expire()
		_, _ = p.lookUp(ctx, *params)
	case !leave.Held && p.catalogue.release(tool.Name):
		_ = p.client.Write(ctx, &jsonrpc.Request{Method: toolsChanged})
	}
	if !leave.Given {
		err = errors.New(leave.Text)
	}
	return permit{id, leave.Hooked, time.Now()}, err
}

func (p *proxy) next() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.counter++
	return p.counter
}

// refusal is a tool's error and not the protocol's, since only that is sure to reach the model.
func refusal(id jsonrpc.ID, why error) *jsonrpc.Response {
	result, _ := json.Marshal(map[string]any{
		"resultType": "complete", "isError": true, "content": []map[string]string{{"type": "text", "text": why.Error()}},
	}, lenientText)
	return &jsonrpc.Response{ID: id, Result: result}
}

type callResult struct {
	Type    string         `json:"resultType"`
	State   string         `json:"requestState"`
	IsError bool           `json:"isError"`
	Task    jsontext.Value `json:"task"`
}

const needsInput = "input_required"

// finish passes the response on, and then records it.
func (p *proxy) finish(leave permit, params callParams, response *jsonrpc.Response) {
	var result callResult
	paused := bytes.Contains(response.Result, []byte(needsInput)) && json.Unmarshal(response.Result, &result, lenientText) == nil &&
		result.Type == needsInput && p.pause(params, result.State, leave)
	if p.reply(response); paused || leave.hooked {
		return
	}
	record := guard.ResultRecord{Run: p.link.Run, Call: leave.id, Status: "ok", DurationMS: time.Since(leave.began).Milliseconds()}
	p.work.Go(func() {
		switch _, unseen := errors.AsType[lost](response.Error); {
		case unseen || errors.Is(response.Error, errCancelled):
			record.Status = "unknown"
		case response.Error != nil || json.Unmarshal(response.Result, &result, lenientText) != nil || result.IsError:
			record.Status = "failed"
		case result.Task != nil:
			record.Status = "unknown" // it goes on in the background
		}
		if _, err := daemon.FinishTool.Ask(context.Background(), p.daemon, record); err != nil {
			fmt.Fprintln(p.log, "writ:", err)
		}
	})
}

// pause keeps a call's leave while its server asks the client something. The client then repeats the call, with the answer.
func (p *proxy) pause(params callParams, state string, leave permit) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	maps.DeleteFunc(p.paused, func(_ string, old permit) bool { return time.Since(old.began) > maxPause })
	if params.State = state; len(p.paused) < maxOpen {
		p.paused[params.key()] = leave
		return true
	}
	return false
}

func (p *proxy) resume(params callParams) (permit, bool) {
	if params.State == "" && params.Inputs == nil {
		return permit{}, false
	}
	key := params.key()
	p.mu.Lock()
	defer p.mu.Unlock()
	leave, paused := p.paused[key]
	delete(p.paused, key)
	return leave, paused && time.Since(leave.began) <= maxPause
}

func (c callParams) key() string {
	return canon.Digest("writ/mcp-call", fmt.Appendf(nil, "%q %q %q %s", c.Name, c.definition, c.State, c.Arguments))
}
