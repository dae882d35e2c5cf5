package setup

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"github.com/writ/writ/internal/agent"
)

// longTimeout, in seconds, leaves a hook time to wait for an operator's answer, or for the gate.
const longTimeout = 600

// Both agents keep hooks as {"hooks": {EVENT: [group, ...]}}.
type group struct {
	Hooks []handler `json:"hooks"`
}

type handler struct {
	Type      string `json:"type"`
	Command   string `json:"command"`
	Timeout   int    `json:"timeout,omitzero"`
	OnFailure string `json:"onFailure,omitempty"`
}

func (t Target) groupFor(hook Hook, event agent.Event) group {
	h := handler{Type: "command", Command: hook.Command(t.Agent, event)}
	switch event {
	case agent.Pre:
		h.Timeout, h.OnFailure = longTimeout, "block"
	case agent.Stop:
		h.Timeout = longTimeout
	}
	return group{Hooks: []handler{h}}
}

// withHooks returns settings that have exactly one of Writ's hooks for each event.
func (t Target) withHooks(settings []byte, hook Hook) ([]byte, error) {
	doc, err := parseDocument(t.File, settings)
	if err != nil {
		return nil, err
	}
	if doc.bom != nil && !t.dialect.skipsBOM {
		return nil, fmt.Errorf("%s:1: %s ignores a file that starts with a byte order mark: save it without one", t.File, t.Title())
	}
	events, err := doc.container(&doc.root, 0, "hooks", &hujson.Object{})
	if err != nil {
		return nil, err
	}
	for _, event := range t.dialect.events {
		groups, err := doc.container(events, 1, event.name, &hujson.Array{})
		if err != nil {
			return nil, err
		}
		if err := t.register(doc, groups, hook, event.is); err != nil {
			return nil, err
		}
	}
	return doc.pack(), nil
}

// register updates Writ's group where it stands, or adds it last. Codex ties
// its trust in a hook to the position, so no other group should move.
func (t Target) register(doc *document, groups *hujson.Value, hook Hook, event agent.Event) error {
	const depth = 2
	want := t.groupFor(hook, event)
	fresh, err := doc.render(want, depth+1)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(elements(groups), func(g hujson.Value) bool {
		handlers := elements(member(&g, "hooks"))
		return len(handlers) == 1 && t.owns(hook, &handlers[0])
	})
	if at < 0 {
		at = len(elements(groups))
		doc.appendElement(groups, depth, fresh)
	}
	own := &elements(groups)[at]
	if !holds(own, want) {
		own.Value = fresh.Value
	}
	isOwn := is(*own)
	removeWhere(groups, func(g *hujson.Value) bool { return !isOwn(g) && t.strip(hook, g) })
	return nil
}

// holds reports whether a value says just what a group does, however it is laid out.
func holds(value *hujson.Value, want group) bool {
	var have group
	err := json.Unmarshal(value.Pack(), &have, json.RejectUnknownMembers(true))
	return err == nil && slices.Equal(have.Hooks, want.Hooks)
}

// withoutHooks returns settings less Writ's hooks, and less any list or object
// that held nothing else.
func (t Target) withoutHooks(settings []byte, hook Hook) ([]byte, error) {
	if !bytes.Contains(settings, []byte(" "+t.Agent+" ")) {
		return settings, nil // so a broken file that Writ never touched is no obstacle
	}
	doc, err := parseDocument(t.File, settings)
	if err != nil {
		return nil, err
	}
	events := member(&doc.root, "hooks")
	emptied := removeWhere(events, func(groups *hujson.Value) bool {
		return removeWhere(groups, func(g *hujson.Value) bool { return t.strip(hook, g) })
	})
	if emptied {
		removeWhere(&doc.root, is(*events))
	}
	return doc.pack(), nil
}

// strip takes Writ's handlers out of a group, and reports whether that emptied it.
func (t Target) strip(hook Hook, g *hujson.Value) bool {
	return removeWhere(member(g, "hooks"), func(h *hujson.Value) bool { return t.owns(hook, h) })
}

func (t Target) owns(hook Hook, h *hujson.Value) bool {
	return hook.owns(text(member(h, "command")), t.Agent)
}
