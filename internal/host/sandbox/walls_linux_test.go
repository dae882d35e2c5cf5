package sandbox_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/writtest"
)

func TestMounts(t *testing.T) {
	s := newScene(t)
	s.host(`cd ..; mkdir -p tools/keys shared cache/pinned cache/keys; for f in secret tools/{tool,token,keys/key} cache/{warm,pinned/p,keys/key}; do echo canary > $f; done`)
	for name, access := range map[string]sandbox.Access{
		"tools": sandbox.ReadOnly, "tools/token": sandbox.Hidden, "tools/keys": sandbox.Hidden, "tools/keys/absent": sandbox.Hidden,
		"shared": sandbox.Writable, "missing": sandbox.ReadOnly,
		"cache": sandbox.CopyOnWrite, "cache/pinned": sandbox.ReadOnly, "cache/keys": sandbox.Hidden,
	} {
		s.spec.Mounts = append(s.spec.Mounts, sandbox.Mount{Path: s.home + "/" + name, Access: access})
	}
	s.works("cd; cat tools/tool cache/warm cache/pinned/p; echo x > shared/new; echo poison > cache/warm; mkdir cache/new; mv cache/new cache/moved")
	s.equal(s.works("cat ~/cache/warm", sandbox.Command{ReadOnly: true}), "poison")
	s.equal(s.host("cd ..; cat shared/new cache/warm; ls cache | xargs"), "x\ncanary\nkeys pinned warm")
	s.fails(sandbox.Command{Opened: []string{s.home}},
		"cat ~/secret", "cat ~/tools/token", "cat ~/tools/keys/key", "cat ~/cache/keys/key", "cat /run/.staging/lower/*/keys/key",
		"touch ~/new", "mkdir ../sibling", "touch ~/tools/tool", "touch ~/tools/keys/new", "touch ~/cache/pinned/new", "mkdir /new",
		"touch "+s.root+"/new", "mv "+s.root+" /tmp/moved", "ls "+s.spec.Dir)
}

func TestCopyMountedAtTheWorkspacesOwnPath(t *testing.T) {
	s := newScene(t)
	s.host("echo original > file; mkdir ../copy; echo copy > ../copy/file; touch ../copy/.envrc")
	s.spec.Mounts = append(s.spec.Mounts, sandbox.Mount{Path: s.spec.Workspace, Source: s.home + "/copy", Access: sandbox.Writable})
	s.equal(s.works("cat "+s.path("file")+"; touch new"), "copy")
	s.fails(plain, "rm .envrc")
	s.equal(s.host("ls"), "file")
}

func TestNetworkAndTempLastForTheRun(t *testing.T) {
	s := newScene(t)
	s.works("echo kept > /tmp/note; probe probe serve tcp 127.0.0.1:8080 &>/dev/null & probe probe serve unix own.sock &>/dev/null &")
	writtest.Eventually(t, "the servers", func() bool {
		out, _ := s.run("cat /tmp/note; probe probe dial tcp 127.0.0.1:8080; probe probe dial unix own.sock", sandbox.Command{ReadOnly: true})
		return out == "kept\nhellohello"
	})
	conn, err := s.box().Dial(8080)
	writtest.Must(t, err)
	defer conn.Close()
	greeting, err := io.ReadAll(conn)
	writtest.Must(t, err)
	s.equal(string(greeting), "hello")
	if s.box().Idle() {
		t.Error("idle with servers running")
	}
	s.works("kill -KILL -1", sandbox.Command{ReadOnly: true})
	writtest.Eventually(t, "an idle box", s.box().Idle)
}

func (s *scene) serve(listener net.Listener, err error) string {
	writtest.Must(s, err)
	s.Cleanup(func() { listener.Close() })
	go greet(listener)
	return "probe probe dial " + listener.Addr().Network() + " " + listener.Addr().String()
}

func TestOnlyOfferedListenersAnswer(t *testing.T) {
	s := newScene(t)
	s.host("mkdir ../tools")
	s.spec.Mounts = append(s.spec.Mounts, sandbox.Mount{Path: s.home + "/tools"})
	early := s.serve(net.Listen("unix", s.path("a")))
	s.equal(s.works(s.serve(s.box().Listen(0))), "hello")
	listener, path, err := s.box().ListenUnix("agent")
	s.serve(listener, err)
	s.equal(s.works("probe probe dial unix "+path), "hello")
	s.fails(plain, "rm "+path, early,
		s.serve(net.Listen("tcp4", "127.0.0.1:0")), s.serve(net.Listen("unix", "@"+s.root)),
		s.serve(net.Listen("unix", s.path("b"))), s.serve(net.Listen("unix", s.home+"/tools/c")), s.serve(net.Listen("unix", s.home+"/d")))
}

func TestHostNetwork(t *testing.T) {
	s := newScene(t)
	s.spec.HostNetwork = true
	s.equal(s.works(s.serve(net.Listen("tcp4", "127.0.0.1:0"))), "hello")
}

func TestCommandsHaveNoPowers(t *testing.T) {
	s := newScene(t)
	s.equal(s.works("grep ^Cap /proc/self/status | cut -f2 | sort -u"), "0000000000000000")
	s.fails(plain, "unshare --user true", "unshare --mount true", "test -r /etc/shadow", "test -w /proc/sys/kernel/core_pattern",
		"touch -c /dev/null", "touch own; chmod u+s own", "ls /proc/1/root/", "cat /proc/1/environ", "readlink /proc/1/fd/3",
		"prlimit --pid 1 --core=0", "mkdir closed; chmod 555 closed; touch closed/file")
	for call, want := range map[string]error{
		fmt.Sprint(unix.SYS_IOCTL, 0, unix.TIOCSTI):                  unix.EPERM,
		fmt.Sprint(unix.SYS_KEYCTL):                                  unix.ENOSYS,
		fmt.Sprint(unix.SYS_IO_URING_SETUP):                          unix.ENOSYS,
		fmt.Sprint(unix.SYS_SOCKET, unix.AF_VSOCK, unix.SOCK_STREAM): unix.EAFNOSUPPORT,
		fmt.Sprint(unix.SYS_PTRACE, unix.PTRACE_SEIZE, 1):            unix.EPERM,
	} {
		out, _ := s.run("probe probe syscall " + call)
		s.equal(out, want.Error())
	}
	s.works("for signal in {1..64}; do kill -$signal 1 || true; done")
	s.works("true")
}

func TestMasks(t *testing.T) {
	s := newScene(t)
	s.host("mkdir app keys; echo canary | tee app/.env keys/key")
	masked := sandbox.Command{Mask: []string{s.path("app/.env"), s.path("keys"), s.path("absent")}}
	attempts := []string{"cat app/.env", "cat keys/key", "echo x > app/.env", "chmod 644 app/.env", "rm app/.env", "ln app/.env copy", "mv app moved"}
	s.fails(masked, attempts...)
	s.host("echo canary > new; mv new app/.env")
	s.fails(masked, attempts...)
	masked.Opened = []string{s.path("app/.env")}
	s.equal(s.works("cat app/.env", masked), "canary")
	s.equal(s.host("ls | xargs"), "app keys")
}

func TestOneCommandsViewIsNotAnothers(t *testing.T) {
	s := newScene(t)
	s.host("echo canary > .env")
	masked := sandbox.Command{Mask: []string{s.path(".env")}}
	opened := masked
	opened.Opened = masked.Mask
	pid := s.works("sleep 60 < .env &>/dev/null & echo $!", opened)
	s.fails(masked, "cat .env", "cat /proc/"+pid+"/cwd/.env", "cat /proc/"+pid+"/root"+s.path(".env"), "cat /proc/"+pid+"/fd/0",
		"cat /proc/"+pid+"/environ", "touch /proc/"+pid+"/cwd/.envrc")
}

func TestReadOnlyAndFrozen(t *testing.T) {
	s := newScene(t)
	s.host("mkdir -p a/data; touch file a/data/file")
	s.fails(sandbox.Command{ReadOnly: true}, "touch file", "touch new", "rm file", "mkdir new")
	s.fails(sandbox.Command{Freeze: []string{s.path("a/data"), s.path("later")}}, "touch a/data/file", "rm -r a", "mv a b", "touch later")
	s.works("touch file a/data/new later")
}

func TestBackgroundJobLosesAReplacedSecret(t *testing.T) {
	s := newScene(t)
	s.host("echo canary > .env; mkfifo ask")
	s.works("(while read -r _ < ask; do cat .env > answer.new 2>&1 || true; mv answer.new answer; done) &>/dev/null &", sandbox.Command{Mask: []string{s.path(".env")}})
	s.host("echo canary > new; mv new .env")
	writtest.Eventually(t, "the mask to come back", func() bool {
		s.host("timeout 1 sh -c 'echo > ask' || true")
		answer, _ := os.ReadFile(s.path("answer"))
		return strings.Contains(string(answer), "denied")
	})
}
