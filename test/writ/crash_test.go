package writ_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/writtest"
)

// Sixteen agents compete for the grants of four commands while the daemon is killed.
func TestKillsLoseNoVerdictAndSpendNoGrantTwice(t *testing.T) {
	writtest.Long(t)
	const agents, kills = 16, 20
	u := strictUser(t)
	commands := []string{"ls src", "rm -rf ~", "cat .env", "cat .env | wc", "sudo make", "sudo make install"}
	verdicts := []string{"allow", "deny", "review", "review", "review", "review"}

	type answer struct {
		verdict string
		ran     bool
	}
	var answers sync.Map
	var done atomic.Bool
	var crowd sync.WaitGroup
	for agent := range agents {
		crowd.Go(func() {
			random := rand.New(rand.NewPCG(uint64(agent), 0))
			for n := 0; !done.Load(); n++ {
				call, i := fmt.Sprint(agent, "-", n), random.IntN(len(commands))
				out := u.Propose(fmt.Sprint("run-", agent), call, commands[i])
				if !strings.Contains(out.Stderr, "could not decide") {
					answers.Store(call, answer{verdicts[i], out.Exit == 0})
				}
				if id := requestID(out); id != "" && random.IntN(4) == 0 {
					u.Run("", "writ", "approve", id)
				}
			}
		})
	}
	random := rand.New(rand.NewPCG(99, 0))
	for killed := 0; killed < kills; {
		var status struct {
			Daemon struct {
				PID int `json:"pid"`
			} `json:"daemon"`
		}
		if json.Unmarshal([]byte(u.Run("", "writ", "status", "--json").Stdout), &status) != nil {
			continue
		}
		time.Sleep(time.Duration(random.IntN(200)) * time.Millisecond)
		if daemon, err := os.FindProcess(status.Daemon.PID); err == nil && daemon.Kill() == nil {
			killed++
		}
	}
	done.Store(true)
	crowd.Wait()

	recorded, usedBy, unspent := map[string]any{}, map[string]bool{}, map[any]bool{}
	for i, record := range u.List("log") {
		if record["index"] != float64(i) {
			t.Fatalf("record %d has index %v", i, record["index"])
		}
		switch record["type"] {
		case "decision":
			recorded[record["call"].(string)] = record["verdict"]
		case "answer":
			unspent[record["request"]] = true
		case "use":
			if !unspent[record["request"]] {
				t.Errorf("record %d uses a grant that is not there", i)
			}
			unspent[record["request"]], usedBy[record["call"].(string)] = false, true
		}
	}
	answered := 0
	for call, value := range answers.Range {
		answered++
		got := value.(answer)
		if recorded[call.(string)] != got.verdict || got.ran && got.verdict != "allow" && !usedBy[call.(string)] {
			t.Errorf("call %s was answered %+v, and the ledger has %v", call, got, recorded[call.(string)])
		}
	}
	if answered < 10*kills || len(usedBy) < 4 {
		t.Errorf("too little happened to show anything")
	}
	t.Logf("%d kills, %d answers, %d grants used", kills, answered, len(usedBy))
}
