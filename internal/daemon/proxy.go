package daemon

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/adapters"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/hook"
)

// A Query is something that `writ mcp` asks on the agent's channel, as a hook would.
type Query[In, Out any] struct{ event string }

// A Link names one run of the proxy, and its server.
type Link struct {
	Run    string `json:"run"`
	Server string `json:"server"`
	Source string `json:"source"` // its command line or address, which may hold a secret
}

// A Listing is tools as a server offers them.
type Listing struct {
	Link
	Tools []pin.Tool `json:"tools"`
}

// A ToolCall is a call that the proxy holds until it is decided.
type ToolCall struct {
	Link
	ID        string         `json:"id"`
	Tool      pin.Tool       `json:"tool"`
	Arguments jsontext.Value `json:"arguments"`
}

// A Leave says whether something may go ahead, and if not, what the model should hear.
type Leave struct {
	Given  bool   `json:"given"`
	Hooked bool   `json:"hooked,omitzero"` // an agent's hook decided it, and reports its result
	Held   bool   `json:"held,omitzero"`   // its tool is not listed as it was pinned
	Text   string `json:"text,omitempty"`
}

// An Intention is a command that an agent means to run later, with its own shell tool.
type Intention struct {
	Run     string `json:"run"`
	Agent   string `json:"agent"`
	Dir     string `json:"dir"`
	Command string `json:"command"`
}

// The queries.
var (
	OfferTools = query("tools", (*server).offerTools)
	DecideTool = query("pre", (*server).decideTool)
	FinishTool = query("post", func(s *server, _ context.Context, r guard.ResultRecord, _ asking) (none, error) {
		_, err := s.guard.Finish(r)
		return none{}, err
	})
	CheckIntention = query("check", func(s *server, _ context.Context, in Intention, from asking) (Checked, error) {
		m, err := in.message(from)
		if err != nil {
			return Checked{}, err
		}
		return checked(s.guard.Assess(guard.Proposal{Action: m.Action, Workspace: s.guard.WorkspaceOf(from.Dir), Env: from.Env})), nil
	})
	SeekApproval = query("ask", (*server).seekApproval)
)

// asking is the process behind a query.
type asking struct {
	agent.Process
	waiting func()
}

var queries = map[string]func(*server, context.Context, []byte, asking) ([]byte, error){}

func query[In, Out any](event string, answer func(*server, context.Context, In, asking) (Out, error)) Query[In, Out] {
	queries[event] = func(s *server, ctx context.Context, payload []byte, from asking) ([]byte, error) {
		var in In
		if err := json.Unmarshal(payload, &in, anyBytes); err != nil {
			return nil, err
		}
		out, err := answer(s, ctx, in, from)
		if err != nil {
			return nil, err
		}
		return json.Marshal(out, anyBytes)
	}
	return Query[In, Out]{event}
}

// Ask puts the query to the daemon, which it starts if need be. An error is fit for a model to read.
func (q Query[In, Out]) Ask(ctx context.Context, c Client, in In) (out Out, err error) {
	request := hook.Request{Program: c.Program, Agent: guard.ProxyAgent, Event: q.event, Env: hook.Environment()}
	if request.Payload, err = json.Marshal(in, anyBytes); err != nil {
		return out, err
	}
	request.Dir, _ = os.Getwd()
	response, err := hook.Ask(request, ctx.Done())
	if err != nil {
		response = hook.Failure(request.Agent, request.Event, err)
	}
	if response.Exit != 0 {
		return out, errors.New(strings.TrimSpace(string(response.Stderr)))
	}
	err = json.Unmarshal(response.Stdout, &out, anyBytes)
	return out, err
}

func (s *server) answerQuery(ctx context.Context, request hook.Request, waiting func()) (hook.Response, error) {
	answer := queries[request.Event]
	if answer == nil {
		return hook.Response{}, fmt.Errorf("there is no query %q", request.Event)
	}
	out, err := answer(s, ctx, request.Payload, asking{agent.Process{Dir: request.Dir, Env: request.Env}, waiting})
	if err != nil {
		return hook.Response{}, err
	}
	return hook.Response{Signal: hook.Answered, Stdout: out}, nil
}

func (s *server) serverOf(link Link) (pin.Server, error) {
	if len(link.Run) > maxID {
		return pin.Server{}, fmt.Errorf("a run's id is longer than %d bytes", maxID)
	}
	return pin.Server{Name: link.Server, Origin: s.guard.Key.Digest("writ/mcp-origin", []byte(link.Source))}, pin.CheckName(link.Server)
}

var (
	address = regexp.MustCompile(`://[^\s"]+`)
	// keyPlaces are where an address can hold a key of no known shape: before the host, in the query, or as a long part of the path.
	keyPlaces = regexp.MustCompile(`(//)[^?#]*(@)|([?#]).*|(/)[\w%=~+-]{20,}`)
)

func bareAddress(text string) string {
	return keyPlaces.ReplaceAllString(text, "$1$3$4"+redact.Mark+"$2")
}

func (s *server) offerTools(_ context.Context, l Listing, _ asking) (standings []pin.Standing, err error) {
	server, err := s.serverOf(l.Link)
	if err != nil {
		return nil, err
	}
	server.Source = redact.Text(address.ReplaceAllStringFunc(l.Source, bareAddress), 1<<10)
	err = s.guard.Ledger.Write(func(tx *ledger.Tx) (err error) {
		standings, err = pin.Offer(tx, server, l.Run, l.Tools)
		return err
	})
	return standings, err
}

func (s *server) decideTool(ctx context.Context, c ToolCall, from asking) (Leave, error) {
	server, err := s.serverOf(c.Link)
	if err != nil {
		return Leave{}, err
	}
	run := guard.Run{ID: c.Run, Agent: guard.ProxyAgent, Origin: from.Dir, Starting: true}
	ruling, hooked, err := s.guard.DecideProxied(ctx, guard.ProxiedCall{Run: run, ID: c.ID, Server: server, Tool: c.Tool, Arguments: c.Arguments}, from.waiting)
	if err != nil || hooked || ruling.Permits() {
		return Leave{Given: err == nil, Hooked: hooked}, err
	}
	held := len(ruling.Reasons) > 0 && ruling.Reasons[0].Rule == guard.ToolHeld
	return Leave{Held: held, Text: explain(ruling, agent.Message{}).Text}, nil
}

// message is what the agent's own hook would make of the command, so that a grant fits it when it comes.
func (in Intention) message(from asking) (agent.Message, error) {
	client, known := adapters.Named(in.Agent)
	if !known {
		return agent.Message{}, fmt.Errorf("there is no adapter for an agent called %q", in.Agent)
	}
	payload, err := json.Marshal(client.About().Propose(in.Run, in.Dir, in.Command), anyBytes)
	if err != nil {
		return agent.Message{}, err
	}
	return client.Parse(agent.Pre, payload, from.Process)
}

func (s *server) seekApproval(ctx context.Context, in Intention, from asking) (Leave, error) {
	m, err := in.message(from)
	if err != nil {
		return Leave{}, err
	}
	run := guard.Run{ID: in.Run, Agent: in.Agent, Origin: from.Dir, Starting: true}
	switch ruling, err := s.guard.Decide(ctx, guard.Call{Run: run, ID: "asked", Action: m.Action, Env: from.Env, OnlyAsks: true}, from.waiting); {
	case err != nil:
		return Leave{}, err
	case ruling.Unattended():
		return Leave{Given: true, Text: "This needs no approval. Run it."}, nil
	case ruling.Permits():
		return Leave{Given: true, Text: "The operator approved this. Run it now, unchanged, with your own shell tool." + note(ruling.Note)}, nil
	default:
		return Leave{Text: explain(ruling, m).Text}, nil
	}
}
