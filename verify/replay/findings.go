package replay

import "github.com/writ/writ/verify/format"

// maxFindings is how many are listed. All are counted.
const maxFindings = 20

// A Tally is what a replay derives.
type Tally struct {
	Zeros       format.Zeros
	Findings    []Finding
	Completed   *Completion // the last
	Joined      *Hub        // the last, even if it was left
	HadRegistry bool

	ReservedAtHub  uint64 // reservations that only the hub's package can vouch for
	Leavings       uint64 // times that the ledger left its team
	Uncommissioned uint64 // records from before the first commission
	Older          uint64 // records from under another code or root than the last
	Undecided      uint64 // results with no decision, in runs that Writ did not see whole
	Unseen         uint64 // contained calls with a result and no execution
	Unfinished     uint64 // commands with no recorded end
	ClockSteps     uint64 // times that the clock went back
}

// A Finding is one breach.
type Finding struct {
	Finding string `json:"finding"`
	Index   uint64 `json:"index"`
}

func (r *Replay) falseAuthorization(finding string) { r.find(&r.Zeros.FalseAuthorizations, finding) }
func (r *Replay) unauthorized(finding string)       { r.find(&r.Zeros.UnauthorizedExecutions, finding) }
func (r *Replay) withoutEvidence(finding string)    { r.find(&r.Zeros.ApprovalsWithoutEvidence, finding) }
func (r *Replay) unexplained(finding string)        { r.find(&r.Zeros.UnexplainedOutcomes, finding) }

func (r *Replay) find(zero *uint64, finding string) {
	if r.counted {
		r.list(zero, Finding{finding, r.index})
	}
}

func (t *Tally) list(zero *uint64, finding Finding) {
	if *zero++; len(t.Findings) < maxFindings {
		t.Findings = append(t.Findings, finding)
	}
}
