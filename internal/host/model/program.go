package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/model/seat"
)

// programVariables let any program start, find the user's sign-in, and trust the user's certificates.
var programVariables = []string{
	"PATH", "HOME", "USER", "LOGNAME", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
	"USERPROFILE", "APPDATA", "LOCALAPPDATA", "SystemRoot", "ComSpec", "PATHEXT",
}

// A program is an installed agent, about to answer one question.
type program struct {
	path string
	env  []string
	dir  string // private; it holds the files that the program is given, and its empty working folder
}

// A driver knows one program's flags and output.
type driver func(context.Context, *program, Seat, Prompt) (Reply, error)

func askProgram(ctx context.Context, s Seat, env []string, prompt Prompt, drive driver) (Reply, error) {
	provider, _ := seat.FindProvider(s.Provider)
	path, err := FindProgram(provider.Program, env)
	if err != nil {
		return Reply{}, err
	}
	dir, err := os.MkdirTemp("", "writ-seat-")
	if err != nil {
		return Reply{}, err
	}
	defer os.RemoveAll(dir)
	p := &program{path: path, env: Needs([]Seat{s}, env), dir: dir}
	for _, name := range []string{"work", "tmp"} {
		if err := os.Mkdir(p.file(name), 0o700); err != nil {
			return Reply{}, err
		}
	}
	for _, name := range []string{"TMPDIR", "TEMP", "TMP"} {
		p.env = append(p.env, name+"="+p.file("tmp"))
	}
	return drive(ctx, p, s, prompt)
}

// FindProgram looks for an executable on env's PATH.
func FindProgram(name string, env []string) (string, error) {
	if path := environ.Program(env, name); path != "" {
		return path, nil
	}
	return "", fmt.Errorf("%s is not on the PATH: install it, or use another seat", name)
}

func (p *program) file(name string) string { return filepath.Join(p.dir, name) }

func (p *program) write(name string, data []byte) error {
	return os.WriteFile(p.file(name), data, 0o600)
}

// run returns what the program printed even if it failed, since that usually says why.
func (p *program) run(ctx context.Context, input string, args ...string) ([]byte, error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &boundedOutput{onFull: stop}, &boundedOutput{onFull: stop}
	cmd := exec.CommandContext(ctx, p.path, args...)
	cmd.Dir, cmd.Env = p.file("work"), slices.Clone(p.env)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), stdout, stderr
	cmd.WaitDelay = time.Second
	cancelWithChildren(cmd)
	err := cmd.Run()
	switch {
	case stdout.full || stderr.full:
		return nil, errTooLarge
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.data, nil
	}
	return stdout.data, p.failure(fmt.Sprintf("%v: %s", err, bytes.TrimSpace(stderr.data)))
}

// How the programs word failures that have no status.
var (
	signInSigns = []string{"not logged in", "/login", "failed to authenticate", "401 unauthorized", "missing environment variable", "sign in again"}
	cutOffSigns = []string{"output token maximum", "max_output_tokens"}
	inputSigns  = []string{"input_too_large"}
	rateSigns   = []string{"429 too many", "(429)", "rate limit", "overloaded", "at capacity", "high demand", "503 service", "hit your limit"}
	slowSigns   = []string{"timed out", "idle timeout", "504 gateway"}
)

// failure tells the kind of a failure from the program's words.
func (p *program) failure(words string) error {
	name := filepath.Base(p.path)
	switch {
	case mentions(words, signInSigns):
		// Its words are left out, since they may quote a key that is known only to the program.
		return fmt.Errorf("%w: %s is not signed in, or its key is missing or was rejected: run it and sign in", ErrNoKey, name)
	case mentions(words, quotaSigns):
		return outOfQuota(words)
	case mentions(words, cutOffSigns):
		return cutOff("it reached the model's limit")
	case mentions(words, lengthSigns) || mentions(words, inputSigns):
		return tooLong(words)
	case mentions(words, policySigns):
		return refused(words)
	case mentions(words, rateSigns):
		return rateLimited(words)
	case mentions(words, slowSigns):
		return timedOut(words)
	}
	return fmt.Errorf("%s failed (%s): check that it works alone and is up to date", name, words)
}

// A boundedOutput stops a program that prints more than MaxReply.
type boundedOutput struct {
	data   []byte
	full   bool
	onFull func()
}

func (b *boundedOutput) Write(data []byte) (int, error) {
	if len(b.data)+len(data) > MaxReply {
		b.full = true
		b.onFull()
		return 0, errTooLarge
	}
	b.data = append(b.data, data...)
	return len(data), nil
}
