package hook_test

import (
	"bytes"
	"errors"
	"reflect"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/hook"
)

func FuzzRequest(f *testing.F) {
	var frame bytes.Buffer
	request := hook.Request{Program: "/bin/writ", Agent: "claude", Event: "pre", Env: map[string]string{"A": "b=c"}, Payload: []byte("{}")}
	if err := request.Send(&frame); err != nil {
		f.Fatal(err)
	}
	if got, err := hook.ReadRequest(bytes.NewReader(frame.Bytes())); err != nil || !reflect.DeepEqual(got, request) {
		f.Fatalf("got %+v, %v", got, err)
	}
	f.Add(frame.Bytes())
	f.Add([]byte("\x00\x00\x00\x04\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := hook.ReadRequest(bytes.NewReader(data))
		if err != nil {
			return
		}
		var again bytes.Buffer
		err = first.Send(&again)
		second, readErr := hook.ReadRequest(&again)
		if errors.Join(err, readErr) != nil || !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}

func FuzzCall(f *testing.F) {
	call := hook.Call{
		Ticket: "T", Command: "ls", Argv: []string{"", "a b", ""}, Dir: "/app", Env: []string{"A=b\nc"}, Placeholders: []string{"/app/.bashrc"},
		Manner: hook.Manner{
			Umask: 0o027, Streams: [3]hook.Stream{hook.Null, hook.Terminal, hook.Merged}, Window: hook.Window{Rows: 30, Columns: 300}, KeepsDir: true,
		},
	}
	if got, err := hook.DecodeCall(call.Encode()); err != nil || !reflect.DeepEqual(got, call) {
		f.Fatalf("got %+v, %v", got, err)
	}
	f.Add(call.Encode())
	f.Fuzz(func(t *testing.T, data []byte) {
		first, err := hook.DecodeCall(data)
		if second, _ := hook.DecodeCall(first.Encode()); err == nil && !reflect.DeepEqual(first, second) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}

// An agent that cannot parse a refusal runs the tool.
func FuzzFailureIsValidJSON(f *testing.F) {
	f.Add("a \"quote\", a \\, a\nnew line, \x00 and \xff")
	f.Fuzz(func(t *testing.T, cause string) {
		if r := hook.Failure("cursor", "pre", errors.New(cause)); r.Exit != 2 || !jsontext.Value(r.Stdout).IsValid() {
			t.Errorf("exit %d with %s", r.Exit, r.Stdout)
		}
	})
}
