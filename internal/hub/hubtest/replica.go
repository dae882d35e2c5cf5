//go:build unix

package hubtest

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"time"
)

// A Replica is a built `writ hub serve`, on loopback.
type Replica struct {
	Address string
	PID     int

	server *exec.Cmd
	log    *os.File
}

// NewReplica returns once the replica is ready. Its home, and its log, are in dir.
func NewReplica(writ, dir, database string, options ...string) (*Replica, error) {
	port, portErr := FreePort()
	log, err := os.CreateTemp(dir, "replica-*.log")
	if err = errors.Join(err, portErr); err != nil {
		return nil, err
	}
	defer log.Close()
	r := &Replica{Address: fmt.Sprint("127.0.0.1:", port), log: log}
	r.server = exec.Command(writ, append([]string{"hub", "serve", "--listen", r.Address}, options...)...)
	r.server.Env, r.server.Stdout, r.server.Stderr = []string{"HOME=" + dir, "WRIT_HUB_DATABASE=" + database}, log, log
	if err := r.server.Start(); err != nil {
		return nil, err
	}
	r.PID = r.server.Process.Pid
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if r.Ready() {
			return r, nil
		}
	}
	r.Kill()
	return nil, fmt.Errorf("the replica did not become ready:\n%s", r.Log())
}

// Ready reports what the replica says of itself.
func (r *Replica) Ready() bool {
	response, err := http.Get("http://" + r.Address + "/readyz")
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// Log returns all that the replica has said.
func (r *Replica) Log() string {
	said, _ := os.ReadFile(r.log.Name())
	return string(said)
}

// Kill gives the replica no chance to finish anything.
func (r *Replica) Kill() {
	_ = r.server.Process.Kill()
	_ = r.server.Wait()
}
