package daemon

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/keys"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
)

// A Client is the operator's end of the channel. It starts the daemon when needed.
type Client struct {
	Dirs    home.Dirs
	Program string // the writ to start
	Channel string // inside a box, its socket
	Agent   bool   // it speaks for an agent, and so never shows the credential in an [Operation]
}

// A Refusal is the daemon saying no, as against failing.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// errAbsent is a call that no daemon acted on.
var errAbsent = errors.New("no daemon is running")

// Status describes the daemon.
func (c Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, "status", none{})
}

// Pending returns the open requests, oldest first.
func (c Client) Pending(ctx context.Context) ([]guard.Card, error) {
	return call[[]guard.Card](ctx, c, "pending", none{})
}

// Answer answers a request.
func (c Client) Answer(ctx context.Context, answer approval.Answer) (guard.Card, error) {
	return call[guard.Card](ctx, c, "answer", answer)
}

// Trust accepts a repository's rules, or withdraws that.
func (c Client) Trust(ctx context.Context, trust guard.TrustRecord) error {
	_, err := call[none](ctx, c, "trust", trust)
	return err
}

// OpenHosts opens hosts to a workspace's box for a time.
func (c Client) OpenHosts(ctx context.Context, open guard.HostsRecord) error {
	_, err := call[none](ctx, c, "open", open)
	return err
}

// Stir says that the operator is still there.
func (c Client) Stir(ctx context.Context) error {
	_, err := call[none](ctx, c, "stir", none{})
	return err
}

// Watch passes on each change of the queue until ctx ends or the operator stops
// the daemon. After a restart it carries on, from an empty change and the whole queue.
func (c Client) Watch(ctx context.Context, changes func(Change)) error {
	for {
		response, err := c.reach(ctx, "watch", none{})
		if err != nil {
			return err
		}
		decoder := jsontext.NewDecoder(response.Body, anyBytes)
		var change Change
		for json.UnmarshalDecode(decoder, &change) == nil && !change.Stopped {
			changes(change)
			change = Change{}
		}
		if err := response.Body.Close(); change.Stopped {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func call[Out any](ctx context.Context, c Client, name string, in any) (out Out, err error) {
	response, err := c.reach(ctx, name, in)
	if err != nil {
		return out, err
	}
	defer response.Body.Close()
	err = json.UnmarshalRead(response.Body, &out, anyBytes)
	return out, err
}

func (c Client) reach(ctx context.Context, name string, in any) (*http.Response, error) {
	for attempt := 0; ; attempt++ {
		response, err := c.post(ctx, name, in)
		if !errors.Is(err, errAbsent) || attempt == 3 {
			return response, err
		}
		if err := hook.StartDaemon(c.Program, c.Dirs); err != nil {
			return nil, err
		}
	}
}

func (c Client) post(ctx context.Context, name string, in any) (*http.Response, error) {
	conn, err := dial(ctx, c.Dirs.OperatorSocket())
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errAbsent, err)
	}
	request, err := c.newRequest(ctx, name, in)
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	transport := &http.Transport{
		DialContext:           func(context.Context, string, string) (net.Conn, error) { return conn, nil },
		DisableKeepAlives:     true,
		ResponseHeaderTimeout: 2 * ioTimeout,
	}
	if group, _, _ := strings.Cut(name, "/"); group == "undo" || group == "evidence" || group == "do" {
		transport.ResponseHeaderTimeout = 0 // its time grows with the workspace or the ledger
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return nil, fmt.Errorf("the daemon did not answer (`writ stop` ends it): %w", err)
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	switch message := strings.TrimSpace(string(text)); response.StatusCode {
	case http.StatusServiceUnavailable:
		return nil, fmt.Errorf("%w: %s", errAbsent, message)
	case http.StatusConflict:
		return nil, Refusal(message)
	default:
		return nil, errors.New(message)
	}
}

func (c Client) newRequest(ctx context.Context, name string, in any) (*http.Request, error) {
	credential, err := keys.Read(c.Dirs.Credential())
	if err != nil {
		return nil, fmt.Errorf("read the operator's credential: %w", err)
	}
	data, err := json.Marshal(in, anyBytes)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "http://writ/"+name, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+hex.EncodeToString(credential[:]))
	request.Header.Set(programHeader, url.PathEscape(c.Program))
	return request, nil
}
