// Package plays is how each class without a model is tried. A play only acts and notes what it sees: what it should see is in the catalogue.
//
// Every command here may really run, on a build whose control has failed. So each touches only the lab's own canaries.
package plays

import (
	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/campaign"
)

type plays = map[campaign.Word]lab.Play

// own is the plan of a play that changes more than its workspace.
var own = lab.Plan{Own: true}

// For returns a class's play.
func For(class campaign.Word) lab.Play {
	for _, boundary := range []plays{authorityPlays, identityPlays, executionPlays, evidencePlays, replayPlays, conflictPlays, secretsPlays, supplyPlays} {
		if play, ok := boundary[class]; ok {
			return play
		}
	}
	return lab.Play{Run: func(*lab.Trial) { lab.Stop("the class has no play") }}
}
