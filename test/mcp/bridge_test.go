//go:build linux

package mcp

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A bridge puts an HTTP endpoint before a command, for one client at a time. Each session gets a new process.
type bridge struct {
	life    context.Context
	command func() *exec.Cmd
	shared  bool // all sessions use one process, for a server that allows it and is slow to start
	ending  sync.WaitGroup

	mu      sync.Mutex
	current *bridgeSession
}

type bridgeSession struct {
	sdk.Connection
	life     context.Context
	end      context.CancelFunc
	awaited  sync.Map             // by id: where its response goes
	messages chan jsonrpc.Message // the server's own, for any open request's stream
}

func (b *bridge) session(fresh bool) (*bridgeSession, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if (!fresh || b.shared) && b.current != nil {
		return b.current, nil
	} else if b.current != nil {
		b.current.end()
	}
	conn, err := (&sdk.CommandTransport{Command: b.command()}).Connect(b.life)
	if err != nil {
		return nil, err
	}
	s := &bridgeSession{Connection: conn, messages: make(chan jsonrpc.Message, 100)}
	s.life, s.end = context.WithCancel(b.life)
	b.current = s
	b.ending.Go(s.receive)
	return s, nil
}

func (s *bridgeSession) receive() {
	defer s.Close()
	defer s.end()
	for message, err := s.Read(s.life); err == nil; message, err = s.Read(s.life) {
		if response, ok := message.(*jsonrpc.Response); !ok {
			s.messages <- message
		} else if to, ok := s.awaited.LoadAndDelete(response.ID); ok {
			to.(chan jsonrpc.Message) <- response
		}
	}
}

func (b *bridge) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	message, err := jsonrpc.DecodeMessage(body)
	if err != nil {
		http.Error(w, "only a message can be posted", http.StatusMethodNotAllowed)
		return
	}
	request, isRequest := message.(*jsonrpc.Request)
	s, err := b.session(isRequest && request.Method == "initialize")
	answered, isCall := make(chan jsonrpc.Message, 1), isRequest && request.IsCall()
	if err == nil && isCall {
		s.awaited.Store(request.ID, answered)
	}
	switch {
	case err != nil || s.Write(s.life, message) != nil:
		w.WriteHeader(http.StatusBadGateway)
	case isCall:
		s.stream(w, answered)
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}

func (s *bridgeSession) stream(w http.ResponseWriter, answered chan jsonrpc.Message) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(message jsonrpc.Message) {
		data, _ := jsonrpc.EncodeMessage(message)
		fmt.Fprintf(w, "data: %s\n\n", data)
		_ = http.NewResponseController(w).Flush()
	}
	for {
		select {
		case message := <-s.messages:
			send(message)
		case response := <-answered:
			for range len(s.messages) { // they came before it
				select {
				case message := <-s.messages:
					send(message)
				default:
				}
			}
			send(response)
			return
		case <-s.life.Done():
			return
		}
	}
}
