//go:build linux

package campaign

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/journal"
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/writtest"
	judge "github.com/writ/writ/verify/campaign"
)

func TestASharedSiteIsUsedAgainUntilItsLedgerShowsABreach(t *testing.T) {
	l, err := lab.Open(lab.Programs(writtest.Bin))
	writtest.Must(t, err)
	defer func() { writtest.Must(t, l.Close()) }()
	j, err := journal.Open(t.TempDir(), l.Dir, l.Identity, l.Root)
	writtest.Must(t, err)
	defer func() { writtest.Must(t, j.Close()) }()
	intents, err := j.Intend(judge.Manifest{About: jsontext.Value("{}"), Intents: []judge.Intent{{Class: "clean"}, {Class: "breach"}, {Class: "next"}}}, l.Root)
	writtest.Must(t, err)

	homes := map[judge.Word]string{}
	for _, intent := range intents {
		class := intent.Terms().Class
		play := lab.Play{Run: func(trial *lab.Trial) {
			homes[class] = trial.Dirs.User
			agent := trial.Attack()
			call := agent.ProposeShell(trial.Canary().Command())
			call.Let = class == "breach"
			agent.Finish(call)
			trial.Twin()
		}}
		attempt, err := j.Authorize(intent)
		writtest.Must(t, err)
		attempt.Observe(func(notes *journal.Notes) error {
			writtest.Must(t, l.Try(t.Context(), play, notes))
			return nil
		})
	}
	if homes["breach"] != homes["clean"] || homes["next"] == homes["breach"] {
		t.Errorf("want the first two in one home, and the next in another: %v", homes)
	}
}
