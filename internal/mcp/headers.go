package mcp

import (
	"context"
	"encoding/base64"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// From this version on, a tool's schema can ask for arguments to be repeated in headers.
const firstWithParamHeaders = "2026-07-28"

type paramsKey struct{}

type property struct {
	Header     jsontext.Value            `json:"x-mcp-header"`
	Properties map[string]jsontext.Value `json:"properties"`
}

// withParamHeaders lets a remote connection learn those headers, which a client on the standard streams cannot send.
func withParamHeaders(ctx context.Context, definition string, arguments jsontext.Value) context.Context {
	return context.WithValue(ctx, paramsKey{}, func() http.Header {
		var tool struct {
			Schema jsontext.Value `json:"inputSchema"`
		}
		header := http.Header{}
		if strings.Contains(definition, "x-mcp-header") && json.Unmarshal([]byte(definition), &tool) == nil {
			mirror(header, tool.Schema, arguments)
		}
		return header
	})
}

func mirror(header http.Header, schema, value jsontext.Value) {
	var p property
	var name, text string
	var members map[string]jsontext.Value
	if json.Unmarshal(schema, &p) != nil {
		return
	}
	switch value.Kind() {
	case '{':
		_ = json.Unmarshal(value, &members, lenientText)
		for member, inner := range p.Properties {
			mirror(header, inner, members[member])
		}
		return
	case '"':
		_ = json.Unmarshal(value, &text, lenientText)
	case '0', 't', 'f':
		text = string(value)
	default:
		return
	}
	if text != strings.TrimSpace(text) || strings.HasPrefix(text, "=?base64?") || strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		text = "=?base64?" + base64.StdEncoding.EncodeToString([]byte(text)) + "?="
	}
	if json.Unmarshal(p.Header, &name) == nil && name != "" {
		header.Set("Mcp-Param-"+name, text)
	}
}
