//go:build unix

// Package hubtest runs a real PostgreSQL of its own, on loopback, for the hub's tests and benchmark.
package hubtest

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
)

// ErrNoPostgres is the error for a machine that lacks the server's programs.
var ErrNoPostgres = errors.New("PostgreSQL's initdb is not installed")

// A Postgres is a server in a folder of its own.
type Postgres struct {
	Bin  string // the folder of its programs
	Port int

	dir, password string
	owner         *syscall.Credential
	server        *exec.Cmd
}

// NewPostgres makes a cluster, and starts it with its usual settings.
func NewPostgres() (_ *Postgres, err error) {
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		onPath, _ = filepath.EvalSymlinks(onPath) // to where the other programs are
		found = append(found, onPath)
	} else if found == nil {
		return nil, ErrNoPostgres
	}
	p := &Postgres{Bin: filepath.Dir(found[len(found)-1]), password: rand.Text()}
	if p.dir, err = os.MkdirTemp("", "writ-postgres-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	passwordFile := filepath.Join(p.dir, "password")
	if err := errors.Join(os.WriteFile(passwordFile, []byte(p.password), 0o644), p.dropRoot()); err != nil {
		return nil, err
	}
	initdb := p.command("initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--auth=scram-sha-256", "--username=postgres", "--pwfile="+passwordFile, "data")
	if output, err := initdb.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	if p.Port, err = FreePort(); err != nil {
		return nil, err
	}
	return p, p.Start()
}

// FreePort returns one of loopback's that was free a moment ago.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// dropRoot is needed since the server refuses to run as root.
func (p *Postgres) dropRoot() error {
	if os.Getuid() != 0 {
		return nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return err
	}
	uid, uidErr := strconv.Atoi(nobody.Uid)
	gid, gidErr := strconv.Atoi(nobody.Gid)
	p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	return errors.Join(uidErr, gidErr, os.Chown(p.dir, uid, gid))
}

func (p *Postgres) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(p.Bin, program), args...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = p.dir, []string{"LC_ALL=C"}, &syscall.SysProcAttr{Credential: p.owner}
	return cmd
}

// Start returns once the server takes connections. After [Postgres.Kill] it recovers from its log.
func (p *Postgres) Start() error {
	log, err := os.OpenFile(filepath.Join(p.dir, "log"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o644)
	if err != nil {
		return err
	}
	defer log.Close()
	p.server = p.command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", strconv.Itoa(p.Port), "-k", "", "-c", "max_connections=300")
	p.server.Stdout, p.server.Stderr = log, log
	if err := p.server.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err = p.Exec("SELECT 1"); err == nil {
			return nil
		}
	}
	said, _ := os.ReadFile(log.Name())
	return fmt.Errorf("PostgreSQL did not start: %w\n%s", err, said)
}

// Processes returns the ids of the server's children, and then its own.
func (p *Postgres) Processes() (pids []int) {
	children, _ := exec.Command("pgrep", "-P", strconv.Itoa(p.server.Process.Pid)).Output()
	for child := range strings.FieldsSeq(string(children)) {
		if pid, err := strconv.Atoi(child); err == nil {
			pids = append(pids, pid)
		}
	}
	return append(pids, p.server.Process.Pid)
}

// Kill ends the server and each of its processes at once, with no chance to write anything.
func (p *Postgres) Kill() {
	if p.server == nil || p.server.Process == nil {
		return
	}
	_ = p.server.Process.Signal(syscall.SIGSTOP) // so that it starts no more
	for _, pid := range p.Processes() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = p.server.Wait()
	p.server = nil
	time.Sleep(200 * time.Millisecond) // its children are not ours to wait for, and a new server refuses while they hold its memory
}

// Close stops the server, and removes its files.
func (p *Postgres) Close() {
	if p.server != nil && p.server.Process != nil {
		_ = p.server.Process.Signal(syscall.SIGQUIT)
		_ = p.server.Wait()
	}
	_ = os.RemoveAll(p.dir)
}

// URL is a database's address for the superuser.
func (p *Postgres) URL(database string) string { return p.url("postgres", database) }

func (p *Postgres) url(role, database string) string {
	return fmt.Sprintf("postgres://%s:%s@127.0.0.1:%d/%s?sslmode=disable", role, p.password, p.Port, database)
}

// NewDatabase makes an empty one, and returns its name and its address for its owner, an ordinary user.
func (p *Postgres) NewDatabase() (name, url string, err error) {
	name = "hub_" + strings.ToLower(rand.Text()[:10])
	if err := p.Exec(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD '%s'", name, p.password)); err != nil {
		return "", "", err
	}
	return name, p.url(name, name), p.Exec(fmt.Sprintf("CREATE DATABASE %s OWNER %[1]s", name))
}

// Exec runs a statement as the superuser.
func (p *Postgres) Exec(statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, p.URL("postgres"))
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, statement)
	return err
}
