package setup

import (
	"bytes"
	"cmp"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/tailscale/hujson"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/host/saved"
)

// A hookTable is a JSON file that has {"hooks": {EVENT: [entry, ...]}}.
type hookTable struct {
	grammar
	ownFile      bool // the file is named for Writ, so one without Writ's hooks is somebody else's
	versioned    bool // it needs "version": 1
	grouped      bool // an entry is {"hooks": [handler, ...]}, and not the handler itself
	typed        bool // a handler needs "type": "command"
	inBash       bool // its command goes under "bash"
	faultsRefuse bool // the agent takes any status above 1 for a refusal, at every event

	options map[agent.Event]handler
	binding []setting // what the administrator's file needs too, to overrule a project's switch
}

var version = setting{path: []string{"version"}, value: "1"}

func (f hookTable) entry(t Target, hook Hook, event agent.Event) any {
	h := f.options[event]
	h.Command = hook.Command(t.Agent, event)
	if f.faultsRefuse && event != agent.Pre {
		h.Command += " || exit 1" // or a missing program would hide every result, and refuse every stop
	}
	if f.typed {
		h.Type = "command"
	}
	if f.inBash {
		h.Bash, h.Command = h.Command, ""
	}
	if f.grouped {
		return map[string][]handler{"hooks": {h}}
	}
	return h
}

func (f hookTable) handlers(entry hujson.Value) []hujson.Value {
	if f.grouped {
		return elements(member(&entry, "hooks"))
	}
	return []hujson.Value{entry}
}

func commandOf(h *hujson.Value) string {
	return cmp.Or(text(member(h, "bash")), text(member(h, "command")))
}

func (t Target) owns(hook Hook, h *hujson.Value) bool { return hook.owns(commandOf(h), t.Agent) }

// with returns settings that have exactly one of Writ's hooks for each event.
func (f hookTable) with(t Target, settings []byte, hook Hook, r *receipt) ([]byte, error) {
	doc, err := t.parse(settings, f.grammar, r)
	if err != nil {
		return nil, err
	}
	if f.ownFile && settings != nil && !t.has(settings, hook) {
		return nil, t.errForeign()
	}
	if f.versioned && member(&doc.root, "version") == nil {
		r.HadHooks = len(names(doc.find("hooks"))) > 0
		if err := doc.set(version); err != nil {
			return nil, err
		}
	}
	for _, event := range t.dialect.events {
		entries, err := doc.container(&hujson.Array{}, "hooks", event.name)
		if err != nil {
			return nil, err
		}
		if err := f.register(t, doc, entries, hook, event.is); err != nil {
			return nil, err
		}
	}
	for _, s := range f.binding {
		if !t.managed {
			break
		}
		if err := doc.set(s); err != nil {
			return nil, err
		}
	}
	return doc.pack(), nil
}

// register updates Writ's entry where it stands, or adds it last. Codex ties
// its trust in a hook to the position, so no other entry should move.
func (f hookTable) register(t Target, doc *document, entries *hujson.Value, hook Hook, event agent.Event) error {
	const depth = 2
	fresh, err := doc.render(f.entry(t, hook, event), depth+1)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(elements(entries), func(entry hujson.Value) bool {
		handlers := f.handlers(entry)
		return len(handlers) == 1 && t.owns(hook, &handlers[0])
	})
	if at < 0 {
		at = len(elements(entries))
		doc.appendElement(entries, depth, fresh)
	}
	own := &elements(entries)[at]
	if !reflect.DeepEqual(meaning(*own), meaning(fresh)) {
		own.Value = fresh.Value
	}
	isOwn := is(*own)
	removeWhere(entries, func(entry *hujson.Value) bool { return !isOwn(entry) && f.strip(t, hook, entry) })
	return nil
}

// meaning is what a value says, however it is laid out.
func meaning(value hujson.Value) (decoded any) {
	value = value.Clone()
	value.Standardize()
	_ = json.Unmarshal(value.Pack(), &decoded) // it was parsed before
	return decoded
}

// without returns settings less Writ's hooks, and less what was added to hold them.
func (f hookTable) without(t Target, settings []byte, hook Hook, r receipt) ([]byte, error) {
	// The hooks may have been saved again as UTF-16, which parsing then refuses.
	decoded, _ := saved.Text(t.File, settings)
	if call := []byte(" " + t.Agent + " "); !bytes.Contains(settings, call) && !bytes.Contains(decoded, call) {
		return settings, nil // so a broken file that Writ never touched is no obstacle
	}
	doc, err := t.parse(settings, anyGrammar, &r)
	if err != nil {
		return nil, err
	}
	for _, s := range f.binding {
		doc.unset(s)
	}
	for _, name := range names(member(&doc.root, "hooks")) {
		if removeWhere(doc.find("hooks", name), func(entry *hujson.Value) bool { return f.strip(t, hook, entry) }) {
			doc.prune("hooks", name)
		}
	}
	if r.HadHooks || len(names(doc.find("hooks"))) == 0 {
		doc.unset(version) // unless hooks that the user has added since need it
	}
	if left := names(&doc.root); f.ownFile && slices.Equal(left, version.path) && !sameFile(doc.pack(), settings) {
		return nil, nil // even without a receipt, or the next installation would take it for somebody else's
	}
	return doc.pack(), nil
}

// strip takes Writ's handlers out of an entry, and reports whether nothing else is in it.
func (f hookTable) strip(t Target, hook Hook, entry *hujson.Value) bool {
	if !f.grouped {
		return t.owns(hook, entry)
	}
	return removeWhere(member(entry, "hooks"), func(h *hujson.Value) bool { return t.owns(hook, h) })
}

// command returns the command of Writ's hook before a tool call, or "" if there is none.
func (f hookTable) command(t Target, settings []byte, hook Hook) (string, error) {
	doc, err := t.parse(settings, f.grammar, &receipt{})
	if err != nil {
		return "", err
	}
	pre := slices.IndexFunc(t.dialect.events, func(e event) bool { return e.is == agent.Pre })
	for _, entry := range elements(doc.find("hooks", t.dialect.events[pre].name)) {
		for _, h := range f.handlers(entry) {
			if t.owns(hook, &h) {
				return commandOf(&h), nil
			}
		}
	}
	return "", nil
}
