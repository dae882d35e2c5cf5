package behavior_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/gate/behavior"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/writtest"
)

func TestCheckSeesOnlyTheCopy(t *testing.T) {
	f := newFixture(t)
	f.runner.Boxes.Channel = func(string, string, net.Conn) {}
	f.host(`mkdir -p dist web/node_modules/{a,.cache} ~/.ssh ~/.cache
		echo canary | tee README dist/out .env web/node_modules/{.cache/x,.env} ~/.ssh/id ~/.cache/own $COPY/../operator.key; echo a > web/node_modules/a/file`)
	f.agent(`echo canary | tee /tmp/left ~/.cache/left ~/.npm/left; test -S $` + home.ChannelVariable)
	f.Installed = []string{"web/node_modules/", "absent"}
	f.Env = append(f.Env, "API_TOKEN=canary", home.ChannelVariable+"=canary")

	f.prints("pwd; cat README web/node_modules/a/file; git log --format=%s", f.Workspace+"\nhello\na\nfirst")
	f.prints("grep -rsI canary ~ /tmp /var; env | grep canary; ls /run/writ", "")
	f.passes("! git tag moved && echo new | tee made web/node_modules/a/file /tmp/x ~/.cache/x")
	f.prints("cat web/node_modules/a/file; test ! -e /tmp/x -a ! -e ~/.cache/x", "a")
	f.host(`test ! -e made; test "$(ls -A $COPY | xargs)" = "README made"; test -z "$(git tag)"`)
}

func TestLinksLeadNowhereNew(t *testing.T) {
	f := newFixture(t)
	f.host(`mkdir -p ~/private/node_modules app/node_modules; echo canary > ~/private/node_modules/key
		ln -s ~/private vendor; ln -s ~/private web; ln -s ~/private/node_modules/key .env; ln -s ~/private $COPY/app`)
	f.Installed, f.Needs.EnvFiles = []string{"vendor", "web/node_modules"}, []string{".env"}
	f.prints("grep -Rs canary .; true", "")
	for _, installed := range []string{"app/node_modules", "../private"} {
		f.Installed = []string{installed}
		if run, err := f.runner.Run(t.Context(), f.Setting, "true", time.Minute); err == nil {
			t.Errorf("ran with %s: %+v", installed, run)
		}
	}
}

func TestWorkTreeWithSubmodule(t *testing.T) {
	f := newFixture(t)
	f.host(`git worktree add -q ../second; cd ../second; git -c protocol.file.allow=always submodule add -q ../project lib
		mkdir lib/app $COPY/lib; echo canary > lib/app/.env`)
	f.Workspace, f.Installed = f.home+"/second", []string{"lib"}
	f.prints("git rev-parse --abbrev-ref HEAD; cat lib/README; ls -A lib/app", "second\nhello")
}

func TestNeeds(t *testing.T) {
	f := newFixture(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	writtest.Must(t, err)
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			fmt.Fprint(conn, "database")
			conn.Close()
		}
	}()
	port := listener.Addr().(*net.TCPAddr).Port
	call := fmt.Sprintf("cat < /dev/tcp/127.0.0.1/%d", port)
	f.write(".env.test", "API_KEY=q8Zr41LmXv07TbNw52KdYh93\n")
	f.runner.Boxes.Hosts = func(string) []string { return []string{"opened.example.com"} }
	f.passes("! " + call + ` && test ! -e .env.test -a -z "$HTTPS_PROXY"`)

	f.Needs.Ports, f.Needs.EnvFiles, f.Needs.Hosts = []int{port}, []string{".env.test"}, []string{"example.com"}
	f.prints(call, "database")
	f.prints(`. ./.env.test; echo "got $API_KEY"`, "got [redacted]")
	f.passes(`! echo >> .env.test && test -n "$HTTPS_PROXY"`)
}

func TestEverythingEndsWithTheCheck(t *testing.T) {
	writtest.Long(t)
	bothWays(t, func(f *fixture) {
		const job = "(while :; do echo >> beat; sleep 0.02; done) & until test -e beat; do sleep 0.01; done; echo begun; "
		const stopped = "rm $COPY/beat; sleep 0.3; test ! -e $COPY/beat"
		if run := f.run(job + "kill -TERM $$"); run.ExitCode != 143 || run.TimedOut {
			f.Errorf("ended by a signal: %+v", run)
		}
		f.host(stopped)
		run, err := f.runner.Run(f.Context(), f.Setting, job+"sleep 60", 3*time.Second)
		// The job may complain of a write that fails while its box is being ended.
		if err != nil || !run.TimedOut || run.ExitCode == 0 || !strings.HasPrefix(run.Output, "begun\n") || run.Duration > 30*time.Second {
			f.Errorf("at the limit: %+v, %v", run, err)
		}
		f.host(stopped)
		ctx, cancel := context.WithTimeout(f.Context(), 300*time.Millisecond)
		defer cancel()
		if run, err := f.runner.Run(ctx, f.Setting, "sleep 60", time.Minute); !errors.Is(err, context.DeadlineExceeded) || run.TimedOut {
			f.Errorf("with the caller gone: %+v, %v", run, err)
		}
	})
}

func TestOutputIsBounded(t *testing.T) {
	output := newFixture(t).passes("yes filler | head -c 70000000; echo last >&2")
	if len(output) > 9000 || len(output) < 7000 || !strings.HasPrefix(output, "…\nfiller\n") || !strings.HasSuffix(output, "\nlast") {
		t.Errorf("%d bytes: %.40q", len(output), output)
	}
}

func TestEnvironment(t *testing.T) {
	got := behavior.Environment([]string{"LANG=C", "GITHUB_TOKEN=x", "DB=postgres://u:p@h/d", "SSH_AUTH_SOCK=/s", "DISPLAY=:0", "PATH=/bin"})
	if !slices.Equal(got, []string{"LANG=C", "PATH=/bin"}) {
		t.Error(got)
	}
}

func BenchmarkRun(b *testing.B) {
	f := newFixture(b)
	fill(b, f.Workspace+"/node_modules")
	for _, installed := range [][]string{nil, {"node_modules"}} {
		b.Run(fmt.Sprintf("installed=%d", 50_000*len(installed)), func(b *testing.B) {
			f.Installed = installed
			for b.Loop() {
				f.passes("true")
			}
		})
	}
}
