//go:build linux

package mcp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The real servers need a session, so a client that starts without one must be able to fall back.
func TestTheRealFileServer(t *testing.T) {
	r := newRig(t)
	c := r.connect(sessionless, append([]string{"--"}, r.node("server-filesystem", r.Project)...)...)
	path := filepath.Join(r.Project, "note.txt")
	write := func(text string) object { return object{"path": path, "content": text} }
	holds := func(want string) {
		t.Helper()
		if data, _ := os.ReadFile(path); string(data) != want {
			t.Fatalf("the file holds %q, want %q", data, want)
		}
	}
	r.has(encode(c.tools()), "write_file", "read_text_file")

	// Held, and then approved once, for those arguments alone.
	heard := c.refused("write_file", write("one"))
	first := r.onlyRequest()
	r.has(heard, "writ approve "+first)
	r.Writ("approve", first)
	c.refused("write_file", write("two"), "writ approve ")
	r.Writ("reject", r.onlyRequest(), "--note", "Not that.")
	c.refused("write_file", write("two"), "Not that.")
	holds("")
	c.runs("write_file", write("one"))
	holds("one")
	r.expectStory("decision,use,result", "decision review queued", "decision review queued", "decision review rejected", "decision review granted", "use", "result ok")
	r.has(encode(r.List("log", "--type", "decision")[0]), `"agent":"mcp"`, `"tool":"server-filesystem/write_file"`, `"workspace":"`+r.Project+`"`)
	c.refused("write_file", write("one"), "writ approve ")

	// Always is for one tool.
	r.Writ("approve", r.onlyRequest(), "--always")
	c.runs("write_file", write("three"))
	holds("three")
	c.refused("create_directory", object{"path": path + ".d"}, "writ approve ")

	// A hint counts while its server is trusted, and a rule outranks it.
	read := object{"path": path}
	c.refused("read_text_file", read, "writ approve ")
	r.has(r.Writ("mcp", "trust", "server-filesystem", "--yes"), "read_text_file")
	c.runs("read_text_file", read, "three")
	c.refused("create_directory", object{"path": path + ".d"}, "writ approve ")
	r.rule("forbid", "server-filesystem/*_file")
	c.refused("read_text_file", read, "Writ denied")
	c.refused("write_file", write("four"), "Writ denied")
	holds("three")
	c.runs("get_file_info", read, "size")
	r.Writ("mcp", "distrust", "server-filesystem")
	c.refused("get_file_info", read, "writ approve ")
}

func TestBothProfilesAskAboutEveryCall(t *testing.T) {
	r := newRig(t)
	c := r.script(tool("look", "Looks.")).start()
	for _, profile := range []string{"strict", "standard"} {
		r.Choose(profile)
		c.refused("look", nil, "writ approve ")
	}
	r.Writ("mcp", "trust", "notes", "--yes")
	c.runs("look", nil, "done")
}

func TestAllElsePassesToAndFromTheRealServer(t *testing.T) {
	t.Parallel()
	for name, reach := range map[string]func(*rig) []string{
		"stdio": func(r *rig) []string { return append([]string{"--"}, r.node("server-everything", "stdio")...) },
		"http":  func(r *rig) []string { return []string{"--url", r.everythingOverHTTP()} },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			c := r.connect(sessionless, reach(r)...)
			r.await(c.wire, "Roots updated") // unasked, so over HTTP on the server's own stream
			c.refused("echo", object{"message": "hello"}, "writ approve ")
			r.rule("permit", "*")
			c.runs("echo", object{"message": "hello"}, "hello")
			c.runs("trigger-sampling-request", object{"prompt": "Say something."}, "a sampled answer")
			c.runs("trigger-elicitation-request", nil, "an elicited answer")
			c.runs("get-roots-list", nil, "the only root")

			resources, err := c.session.ListResources(r.ctx(), nil)
			r.must(err)
			resource, err := c.session.ReadResource(r.ctx(), &sdk.ReadResourceParams{URI: resources.Resources[0].URI})
			r.must(err)
			r.has(resource.Contents[0].Text, "Everything")
			prompt, err := c.session.GetPrompt(r.ctx(), &sdk.GetPromptParams{Name: "args-prompt", Arguments: map[string]string{"city": "Oslo"}})
			r.must(err)
			r.has(encode(prompt), "Oslo")
			if _, err = c.session.GetPrompt(r.ctx(), &sdk.GetPromptParams{Name: "absent"}); err == nil || !strings.Contains(err.Error(), "absent not found") {
				t.Errorf("the server's own error became %v", err)
			}

			long := call("trigger-long-running-operation", object{"duration": 100, "steps": 1000})
			long.SetProgressToken("the-token")
			cancel := c.begin(long)
			r.await(c.wire, `"progress":2`)
			cancel()
			r.expectStory("result", "result ok", "result ok", "result ok", "result ok", "result unknown")
			r.must(c.session.Ping(r.ctx(), nil))
		})
	}
}
