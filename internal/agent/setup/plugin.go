package setup

import (
	"bytes"
	_ "embed"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/tailscale/hujson"
)

//go:embed opencode.js
var pluginSource string

// pluginMark starts the first line of a plugin that is Writ's, and the hook ends it.
const pluginMark = "// Written by `writ init`. It runs `writ-hook opencode pre` and the like, as "

// A plugin is a file of code that is wholly Writ's, for an agent without command hooks.
type plugin struct{}

func (plugin) with(t Target, content []byte, hook Hook, _ *receipt) ([]byte, error) {
	if content != nil && pluginCall(content) == nil {
		return nil, t.errForeign()
	}
	argv, err := json.Marshal(hook, jsontext.EscapeForJS(true))
	return []byte(pluginMark + string(argv) + "\n" + strings.ReplaceAll(pluginSource, "WRIT_HOOK", string(argv))), err
}

func (plugin) without(_ Target, content []byte, _ Hook, _ receipt) ([]byte, error) {
	if pluginCall(content) == nil {
		return content, nil
	}
	return nil, nil
}

// pluginCall returns the hook that a plugin calls, or nil if the plugin is not Writ's.
func pluginCall(content []byte) (hook Hook) {
	first, _, _ := bytes.Cut(bytes.TrimPrefix(content, byteOrderMark), []byte("\n"))
	argv, marked := bytes.CutPrefix(first, []byte(pluginMark))
	if !marked || json.Unmarshal(argv, &hook) != nil || len(hook) == 0 {
		return nil
	}
	return hook
}

// A pluginList is OpenCode's managed opencode.json, which must name the plugin beside it.
type pluginList struct{}

func (pluginList) address(t Target) string {
	managed, _ := t.Managed()
	return (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(managed.File))}).String()
}

func (f pluginList) with(t Target, content []byte, _ Hook, r *receipt) ([]byte, error) {
	doc, err := t.parse(content, anyGrammar, r)
	if err != nil {
		return nil, err
	}
	list, err := doc.container(&hujson.Array{}, "plugin")
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(elements(list), func(entry hujson.Value) bool { return text(&entry) == f.address(t) }) {
		doc.appendElement(list, 1, hujson.Value{Value: hujson.String(f.address(t))})
	}
	return doc.pack(), nil
}

func (f pluginList) without(t Target, content []byte, _ Hook, r receipt) ([]byte, error) {
	if !bytes.Contains(content, []byte(f.address(t))) {
		return content, nil
	}
	doc, err := t.parse(content, anyGrammar, &r)
	if err != nil {
		return nil, err
	}
	if removeWhere(doc.find("plugin"), func(entry *hujson.Value) bool { return text(entry) == f.address(t) }) {
		doc.prune("plugin")
	}
	return doc.pack(), nil
}
