package hook

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/home"
)

// Ready is what a new daemon prints once it, or the one that beat it, is serving.
// Anything else that it prints is the reason why not.
const Ready = "ready\n"

// Sibling returns the path of the program with this name beside the running one.
func Sibling(name string) string {
	self, _ := os.Executable()
	if runtime.GOOS == "darwin" { // which reports the link, not its target
		self, _ = filepath.EvalSymlinks(self)
	}
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(filepath.Dir(self), name)
}

// StartDaemon starts `program daemon`, and returns once a daemon is serving dirs.
func StartDaemon(program string, dirs home.Dirs) error {
	err := start(program, dirs)
	switch {
	case errors.Is(err, io.EOF):
		return lostError{errors.New("the daemon ended as soon as it started: see " + dirs.Log())}
	case err != nil:
		return errors.New("cannot start the daemon: " + err.Error())
	}
	return nil
}

func start(program string, dirs home.Dirs) error {
	if err := os.MkdirAll(dirs.State, 0o700); err != nil {
		return err
	}
	log, err := os.OpenFile(dirs.Log(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	null, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	defer null.Close()
	report, reporter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer report.Close()
	process, err := os.StartProcess(program, []string{program, "daemon"}, &os.ProcAttr{
		Dir:   dirs.State,
		Env:   daemonEnvironment(),
		Files: []*os.File{null, reporter, log},
		Sys:   detached(),
	})
	_ = reporter.Close()
	if err != nil {
		return err
	}
	go func() { _, _ = process.Wait() }()

	_ = report.SetReadDeadline(time.Now().Add(patience))
	line := make([]byte, 4096)
	n, err := report.Read(line)
	switch {
	case string(line[:n]) == Ready:
		return nil
	case n > 0:
		return errors.New(strings.TrimSpace(string(line[:n])))
	}
	return err
}

// daemonEnvironment leaves out the agent's credentials, and any folder of PATH
// that depends on the working folder.
func daemonEnvironment() []string {
	var path []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			path = append(path, dir)
		}
	}
	env := []string{"PATH=" + strings.Join(path, string(os.PathListSeparator))}
	for _, name := range append([]string{"SYSTEMROOT"}, home.Variables...) {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}
