package daemon

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/hook"
)

// An Operation is work that takes a while and tells of its progress. Either channel can ask for one.
type Operation[In, Out any] struct {
	name string
}

type audience bool

const anyone, operatorOnly audience = true, false

// A caller is who asked for an operation, as its channel shows.
type caller struct {
	operator  bool
	workspace string // an agent's; the operator's request gives a folder
	progress  func(string)
}

type handler struct {
	audience audience
	run      func(ctx context.Context, s *server, input []byte, from caller) (any, error)
}

var handlers = map[string]handler{}

func register[In, Out any](name string, who audience, run func(context.Context, *server, In, caller) (Out, error)) Operation[In, Out] {
	handlers[name] = handler{who, func(ctx context.Context, s *server, input []byte, from caller) (any, error) {
		var in In
		if err := json.Unmarshal(input, &in, anyBytes); err != nil {
			return nil, err
		}
		return run(ctx, s, in, from)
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

// operate carries out an operation.
func (s *server) operate(ctx context.Context, w io.Writer, flush func(), name string, input []byte, from caller) {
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
	if !known || !from.operator && h.audience != anyone {
		send(event[any]{Error: "only the operator may do that, from their own terminal", Refused: true})
		return
	}
	from.progress = func(text string) { send(event[any]{Progress: text}) }
	result, err := h.run(ctx, s, input, from)
	if err != nil {
		send(event[any]{Error: err.Error(), Refused: isRefusal(err)})
		return
	}
	send(event[any]{Result: result})
}

func (s *server) handleOperations(mux *http.ServeMux) {
	mux.HandleFunc("POST /do/{name...}", func(w http.ResponseWriter, r *http.Request) {
		input, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.operate(r.Context(), w, func() { _ = http.NewResponseController(w).Flush() }, r.PathValue("name"), input, caller{operator: true})
	})
}

// ErrGone is the error for an operation whose answer never came.
var ErrGone = errors.New("the daemon stopped before it answered")

// Call asks the daemon, as the operator unless the client is an agent's.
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
			return out, ErrGone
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
	if c.Channel == "" && !c.Agent {
		response, err := c.reach(ctx, "do/"+o.name, in)
		if err != nil {
			return nil, err
		}
		return response.Body, nil
	}
	input, err := json.Marshal(in, anyBytes)
	if err != nil {
		return nil, err
	}
	socket := cmp.Or(c.Channel, c.Dirs.AgentSocket())
	conn, err := dial(ctx, socket)
	if err != nil && c.Channel == "" {
		if err = hook.StartDaemon(c.Program, c.Dirs); err == nil {
			conn, err = dial(ctx, socket)
		}
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	dir, _ := os.Getwd()
	if err := (hook.Request{Program: c.Program, Dir: dir, Agent: operationAgent, Event: o.name, Payload: input}).Send(conn); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}
