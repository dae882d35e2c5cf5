//go:build linux

//nolint:staticcheck // sampling, roots and logging are deprecated, and still pass through
package mcp

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client is the SDK's, on `writ mcp`. It answers whatever a server asks.
type client struct {
	*rig
	session *sdk.ClientSession
	wire    *transcript // every message, in both directions
}

func (r *rig) connect(version string, args ...string) *client {
	r.T.Helper()
	own := sdk.NewClient(&sdk.Implementation{Name: "claude-code", Version: "1"}, &sdk.ClientOptions{
		CreateMessageHandler: func(context.Context, *sdk.CreateMessageRequest) (*sdk.CreateMessageResult, error) {
			return &sdk.CreateMessageResult{Role: "assistant", Model: "scripted", Content: &sdk.TextContent{Text: "a sampled answer"}}, nil
		},
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			return &sdk.ElicitResult{Action: "accept", Content: object{"name": "an elicited answer"}}, nil
		},
		ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) {},
	})
	own.AddRoots(&sdk.Root{URI: "file://" + r.Project, Name: "the only root"})
	c, cmd, log := &client{rig: r, wire: &transcript{}}, r.Command("writ", append([]string{"mcp"}, args...)...), &transcript{}
	cmd.Stderr = log
	var err error
	transport := &sdk.LoggingTransport{Transport: &sdk.CommandTransport{Command: cmd}, Writer: c.wire}
	if c.session, err = own.Connect(r.ctx(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version}); err != nil {
		r.T.Fatalf("%v\n%.2000s", err, log)
	}
	r.T.Cleanup(func() {
		_ = c.session.Close()
		r.lacks(log.String(), "panic", "DATA RACE", "did not reach")
	})
	return c
}

func (c *client) tools() (all []*sdk.Tool) {
	c.T.Helper()
	for tool, err := range c.session.Tools(c.ctx(), nil) {
		c.must(err)
		all = append(all, tool)
	}
	return all
}

// result checks that a call is an error or is not, and returns its text.
func (c *client) result(isError bool, params *sdk.CallToolParams, want ...string) string {
	c.T.Helper()
	result, err := c.session.CallTool(c.ctx(), params)
	c.must(err)
	var text strings.Builder
	for _, content := range result.Content {
		if content, ok := content.(*sdk.TextContent); ok {
			text.WriteString(content.Text)
		}
	}
	if result.IsError != isError {
		c.T.Fatalf("%s: is an error: %t\n%.2000s", params.Name, result.IsError, &text)
	}
	c.has(text.String(), want...)
	return text.String()
}

func (c *client) runs(tool string, arguments object, want ...string) string {
	c.T.Helper()
	return c.result(false, call(tool, arguments), want...)
}

func (c *client) refused(tool string, arguments object, want ...string) string {
	c.T.Helper()
	return c.result(true, call(tool, arguments), want...)
}

// begin makes a call that is to be cancelled.
func (c *client) begin(params *sdk.CallToolParams) (cancel func()) {
	ctx, cancel := context.WithCancel(c.ctx())
	go func() { _, _ = c.session.CallTool(ctx, params) }()
	return cancel
}

func call(tool string, arguments object) *sdk.CallToolParams {
	params := &sdk.CallToolParams{Name: tool}
	if arguments != nil {
		params.Arguments = arguments
	}
	return params
}

// A pipe is a client that writes and reads bare lines, as the SDK's would not.
type pipe struct {
	*rig
	cmd    *exec.Cmd
	input  io.WriteCloser
	output *bufio.Reader
	log    *transcript
}

func (r *rig) pipe(args ...string) *pipe {
	p := &pipe{rig: r, cmd: r.Command("writ", append([]string{"mcp"}, args...)...), log: &transcript{}}
	p.cmd.Stderr, p.cmd.WaitDelay = p.log, time.Second
	p.input, _ = p.cmd.StdinPipe()
	output, _ := p.cmd.StdoutPipe()
	p.output = bufio.NewReader(output)
	r.must(p.cmd.Start())
	timer := time.AfterFunc(patience, func() { _ = p.cmd.Process.Kill() })
	r.T.Cleanup(func() {
		_, _, _ = p.input.Close(), p.cmd.Wait(), timer.Stop()
		r.lacks(p.log.String(), "panic", "DATA RACE")
	})
	return p
}

func (p *pipe) send(line string) {
	p.T.Helper()
	_, err := fmt.Fprintln(p.input, line)
	p.must(err)
}

func (p *pipe) hear(want ...string) string {
	p.T.Helper()
	line, err := p.output.ReadString('\n')
	if err != nil {
		p.T.Fatalf("waiting for %q: %v\n%.2000s", want, err, p.log)
	}
	p.has(line, want...)
	return line
}

// ask sends a request, and checks the next line.
func (p *pipe) ask(method, params string, want ...string) string {
	p.T.Helper()
	p.send(request(1, method, params))
	return p.hear(want...)
}

func (p *pipe) expectExit(want int) {
	p.T.Helper()
	if _ = p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != want {
		p.T.Fatalf("the proxy ended with %v, want %d\n%.2000s", p.cmd.ProcessState, want, p.log)
	}
}

func request(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}
