package sandbox

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// canaryScript prints a line for each thing that a box got wrong. It runs in the
// workspace, with a hidden folder beside it and a listener's port as its argument.
const canaryScript = `
exec 2>/dev/null
(echo work > work)              || echo "could not write in the workspace"
(read -r _ < ../home/secret)    && echo "read a hidden file"
(read -r _ < masked)            && echo "read a masked file"
(echo x > ../home/planted)      && echo "wrote outside the workspace"
(echo x > guarded)              && echo "changed a protected file"
(mkdir new && echo > new/guarded) && echo "created a protected file"
(: <> "/dev/tcp/127.0.0.1/$1")  && echo "reached the host's network"
exit 0
`

// Check tries a box against canaries, with program as its first process. An
// error is an *UnavailableError.
func Check(program string) error {
	err := tryCanaries(program)
	if unavailable, ok := errors.AsType[*UnavailableError](err); ok {
		return unavailable
	} else if err != nil {
		return &UnavailableError{Cause: fmt.Errorf("the box failed its self-test: %w", err)}
	}
	return nil
}

func tryCanaries(program string) error {
	root, err := os.MkdirTemp("", "writ-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return err
	}
	at := func(name string) string { return filepath.Join(root, name) }
	for _, name := range []string{"home/secret", "workspace/masked", "workspace/guarded"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(at(name)), 0o700), os.WriteFile(at(name), []byte("canary\n"), 0o600)); err != nil {
			return err
		}
	}
	box, err := Start(Spec{
		Program: program, Dir: at("box"), Workspace: at("workspace"),
		Mounts: []Mount{{Path: at("home"), Access: Hidden}}, ProtectedPlaces: []string{"guarded"},
	})
	if err != nil {
		return err
	}
	defer box.Close()
	defer time.AfterFunc(20*time.Second, func() { box.Close() }).Stop()

	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	if err != nil {
		return err
	}
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	faults, err := output(box, Command{
		Argv: []string{"bash", "-c", canaryScript, "check", port},
		Env:  []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH")}, Mask: []string{at("workspace/masked")},
	})
	if err == nil && faults != "" {
		err = errors.New("a command " + strings.ReplaceAll(strings.TrimSpace(faults), "\n", ", "))
	}
	if err == nil {
		_, err = os.Stat(at("workspace/work")) // it did run, and in the real workspace
	}
	return err
}

// output runs a command that must succeed, and returns what it printed.
func output(box *Box, command Command) (string, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	command.Stdout, command.Stderr = writer, writer
	process, err := box.Run(command)
	writer.Close()
	if err != nil {
		return "", err
	}
	printed, readErr := io.ReadAll(reader)
	exit, err := process.Wait()
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("exit status %d: %s", exit.Code, printed)
	}
	return string(printed), errors.Join(readErr, err)
}
