package setup

import (
	"bytes"
	_ "embed"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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
