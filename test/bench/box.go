//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// thinkingTime stands for the model's turn, in which Writ takes the snapshot
// that follows an action. No model answers as quickly.
const thinkingTime = 300 * time.Millisecond

// contained times a command as an agent meets it: the hook, then the edge that
// the hook's answer names. The agent's own shell is left out, as in the baseline.
func (u *user) contained(command string) *trial {
	t := u.ask(u.shell(command), "allow")
	t.then = func(output []byte) []string {
		var answer struct {
			Output struct {
				Input struct {
					Command string `json:"command"`
				} `json:"updatedInput"`
			} `json:"hookSpecificOutput"`
		}
		check(json.Unmarshal(output, &answer))
		return edgeArguments(answer.Output.Input.Command)
	}
	return t
}

func (l *lab) box() {
	bubblewrap, bash := must(exec.LookPath("bwrap")), must(exec.LookPath("bash"))
	header("Files", "Bare bubblewrap", "Contained `true`", "`git add -A && git write-tree`", "Contained write", "Its target")
	for _, files := range []int{*files / 20, *files} {
		u := l.user(setting{0, files, "standard", 0})
		bare := u.trial(nil, "", bubblewrap, "--unshare-all", "--die-with-parent", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
			"--bind", u.project, u.project, bash, "-c", "true")
		nothing := u.contained("true")
		race(*rounds, bare, nothing)

		write := u.contained("echo " + fresh + " > src/new.txt")
		write.after = func() { time.Sleep(thinkingTime) }
		add := u.trial(nil, "", "/bin/sh", "-c", "git add -A && git write-tree")
		add.after = func() { check(os.WriteFile(u.project+"/src/new.txt", fmt.Append(nil, rand.Int()), 0o600)) }
		race(*rounds/15, write, add)
		row(fmt.Sprint(files), ms(bare.median()), nothing.against(bare), ms(add.median()), ms(write.median()), ms(2*bare.median()+add.median()))
	}
	l.boxPeer()
	l.build()
}

func (l *lab) boxPeer() {
	runtime, err := filepath.EvalSymlinks(must(filepath.Abs(filepath.Join(*peers, ".bin/srt"))))
	if err != nil {
		fmt.Println("\nsandbox-runtime is not installed, and was not timed.")
		return
	}
	u := l.user(setting{0, *files / 20, "standard", 0})
	peer := u.trial(nil, "contained", must(exec.LookPath("node")), runtime, "echo", "contained")
	nothing, write := u.contained("true"), u.contained("echo "+fresh+" > src/new.txt")
	write.after = func() { time.Sleep(thinkingTime) }
	race(*rounds/30, peer, nothing, write)
	fmt.Println()
	header("sandbox-runtime", "Contained `true`", "Contained write")
	row(ms(peer.median()), nothing.against(peer), write.against(peer))
}

// build times a warm build of Writ itself.
func (l *lab) build() {
	u := *l.user(setting{0, *files / 20, "standard", 0})
	u.project = filepath.Join(l.dir, "checkout")
	check(exec.Command("git", "clone", "--quiet", ".", u.project).Run())
	for _, name := range []string{"GOCACHE", "GOMODCACHE"} {
		u.env = append(u.env, name+"="+string(bytes.TrimSpace(must(exec.Command("go", "env", name).Output()))))
	}
	u.env = append(u.env, "GOFLAGS=-buildvcs=false", "GOPROXY=off")
	plain, contained := u.trial(nil, "", must(exec.LookPath("go")), "build", "./..."), u.contained("go build ./...")
	race(*rounds/30, plain, contained)
	fmt.Println()
	header("Plain warm `go build ./...`", "Contained")
	row(ms(plain.median()), contained.against(plain))
}

// edgeArguments returns the words of the first command in what the hook wrote.
func edgeArguments(rewritten string) (argv []string) {
	for node := range syntax.Preorder(must(syntax.NewParser().Parse(strings.NewReader(rewritten), ""))) {
		if call, ok := node.(*syntax.CallExpr); ok && len(call.Args) > 0 {
			return must(expand.Fields(nil, call.Args...))
		}
	}
	return nil
}
