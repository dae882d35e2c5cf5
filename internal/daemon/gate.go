package daemon

import (
	"context"
	"errors"
	"io"
	"net/http"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/gate"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/hook"
)

// An Operation is one thing that the gate can be asked, by either channel.
type Operation[In, Out any] struct {
	name string
}

// A Note is a request with the operator's words, and with ids or an answer where it takes them.
type Note struct {
	gate.Request
	IDs    []string `json:"ids,omitempty"`
	Text   string   `json:"text,omitempty"`
	Answer []byte   `json:"answer,omitempty"`
}

// Anyone may propose, ask for a check, and look. The rest needs the operator's credential.
var (
	Propose     = offer("outcome/open", anyone, (*gate.Gate).Propose)
	CheckWork   = offer("gate", anyone, (*gate.Gate).Check)
	ShowOutcome = offer("outcome/show", anyone, func(g *gate.Gate, _ context.Context, r gate.Request) (*outcome.Outcome, error) {
		return outcome.Find(g.Guard.Ledger, r.Workspace, r.ID)
	})
	ListOutcomes = offer("outcome/list", anyone, func(g *gate.Gate, _ context.Context, r gate.Request) ([]*outcome.Outcome, error) {
		return outcome.All(g.Guard.Ledger, r.Workspace)
	})
	ShowMatrix = offer("matrix/show", anyone, func(g *gate.Gate, _ context.Context, r gate.Request) (gate.Strategy, error) { return g.Strategy(r) })

	Approve  = offer("outcome/approve", operatorOnly, (*gate.Gate).Approve)
	Complete = offer("complete", operatorOnly, (*gate.Gate).Complete)
	Redraft  = offer("matrix/set", operatorOnly, (*gate.Gate).Redraft)
	Abandon  = offer("outcome/abandon", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) (*outcome.Outcome, error) {
		return g.Abandon(ctx, n.Request, n.Text)
	})
	Waive = offer("waive", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) ([]outcome.Waiver, error) {
		return g.Waive(ctx, n.Request, n.IDs, n.Text)
	})
	ShowPacket = offer("packet/show", operatorOnly, func(g *gate.Gate, _ context.Context, n Note) (packet.Packet, error) {
		return g.Packet(n.Request, n.Text)
	})
	AnswerPacket = offer("packet/answer", operatorOnly, func(g *gate.Gate, ctx context.Context, n Note) ([]packet.Judgment, error) {
		return g.Answer(ctx, n.Request, n.Answer)
	})
)

type audience bool

const anyone, operatorOnly audience = true, false

// A handler decodes a request, lets the channel say who made it, and carries it out.
type handler struct {
	audience audience
	run      func(ctx context.Context, g *gate.Gate, input []byte, vouch func(*gate.Request)) (any, error)
}

var handlers = map[string]handler{}

type requester[In any] interface {
	*In
	Asker() *gate.Request
}

func offer[In, Out any, P requester[In]](name string, who audience, run func(*gate.Gate, context.Context, In) (Out, error)) Operation[In, Out] {
	handlers[name] = handler{who, func(ctx context.Context, g *gate.Gate, input []byte, vouch func(*gate.Request)) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in, anyBytes); err != nil {
			return nil, err
		}
		vouch(P(&in).Asker())
		return run(g, ctx, in)
	}}
	return Operation[In, Out]{name}
}

// An event is one line of the answer to an operation. The last has no progress.
type event[Out any] struct {
	Progress string `json:"progress,omitempty"`
	Result   Out    `json:"result,omitzero"`
	Error    string `json:"error,omitempty"`
	Refused  bool   `json:"refused,omitzero"`
}

// operate carries out an operation. A box names its workspace; the operator's request gives a folder.
func (s *server) operate(ctx context.Context, w io.Writer, flush func(), name string, input []byte, boxWorkspace string) {
	var mu sync.Mutex
	send := func(e event[any]) {
		mu.Lock()
		defer mu.Unlock()
		_ = json.MarshalEncode(jsontext.NewEncoder(w, anyBytes), e)
		flush()
	}
	defer func() {
		if recover() != nil {
			send(event[any]{Error: s.crashed().Error()})
		}
	}()
	h, known := handlers[name]
	if !known || boxWorkspace != "" && h.audience != anyone {
		send(event[any]{Error: "only the operator may do that, from their own terminal", Refused: true})
		return
	}
	result, err := h.run(ctx, s.gate, input, func(r *gate.Request) {
		if r.Operator = boxWorkspace == ""; r.Operator {
			r.Workspace = s.guard.WorkspaceOf(r.Workspace)
		} else {
			r.Workspace, r.Env = boxWorkspace, nil
		}
		r.Progress = func(text string) { send(event[any]{Progress: text}) }
	})
	if err != nil {
		send(event[any]{Error: err.Error(), Refused: isRefusal(err)})
		return
	}
	send(event[any]{Result: result})
}

func (s *server) handleGate(mux *http.ServeMux) {
	mux.HandleFunc("POST /gate/{name...}", func(w http.ResponseWriter, r *http.Request) {
		input, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.operate(r.Context(), w, func() { _ = http.NewResponseController(w).Flush() }, r.PathValue("name"), input, "")
	})
}

// Call asks the daemon, by the box's channel if the client has one.
func (o Operation[In, Out]) Call(ctx context.Context, c Client, in In, progress func(string)) (out Out, err error) {
	answer, err := o.send(ctx, c, in)
	if err != nil {
		return out, err
	}
	defer answer.Close()
	for decoder := jsontext.NewDecoder(answer, anyBytes); ; {
		var e event[Out]
		switch err := json.UnmarshalDecode(decoder, &e); {
		case err != nil:
			return out, errors.New("the daemon stopped before it answered")
		case e.Progress != "":
			progress(e.Progress)
		case e.Refused:
			return out, Refusal(e.Error)
		case e.Error != "":
			return out, errors.New(e.Error)
		default:
			return e.Result, nil
		}
	}
}

func (o Operation[In, Out]) send(ctx context.Context, c Client, in In) (io.ReadCloser, error) {
	if c.Channel == "" {
		response, err := c.reach(ctx, "gate/"+o.name, in)
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	}
	input, err := json.Marshal(in, anyBytes)
	if err != nil {
		return nil, err
	}
	conn, err := dial(ctx, c.Channel)
	if err != nil {
		return nil, err
	}
	if err := (hook.Request{Agent: gateAgent, Event: o.name, Payload: input}).Send(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
