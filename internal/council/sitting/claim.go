package sitting

// A Verdict is what a check made of a claim.
type Verdict string

// The verdicts.
const (
	Supported       Verdict = "supported"
	PartlySupported Verdict = "partly_supported"
	Refuted         Verdict = "refuted"
	Unverifiable    Verdict = "unverifiable"
)

// Verdicts lists them from most credit to least.
var Verdicts = []Verdict{Supported, PartlySupported, Unverifiable, Refuted}

// A Claim is one checkable statement, from one answer or several.
type Claim struct {
	ID       string   `json:"id"` // C1, C2 and so on
	Text     string   `json:"text"`
	Wordings []string `json:"wordings,omitempty"` // of the duplicates that were merged into it
	Author   string   `json:"author"`             // the first of Authors
	Authors  []string `json:"authors"`
	Alike    []string `json:"-"` // the authors of claims that a seat took for duplicates of it, though their figures differ

	Verdict Verdict `json:"verdict"` // unverifiable until it is checked
	Checker string  `json:"checker"` // that of the first of Checks
	Checks  []Check `json:"checks"`  // one, unless it is shared; none if the sitting stopped first

	Shared      bool `json:"shared"`       // every maker authored it, so each checked it blind
	SelfChecked bool `json:"self_checked"` // only its author's maker was there to check it
}

// A Check is one seat's fresh working of a claim.
type Check struct {
	Seat       string  `json:"seat"`
	Verdict    Verdict `json:"verdict"`
	Reasoning  string  `json:"reasoning,omitempty"`
	Correction string  `json:"correction,omitempty"` // the checker's word, which nobody checked in turn
	Failure    Cause   `json:"failure,omitempty"`    // the verdict is then unverifiable
}

// FindsFault reports whether the check holds its claim to be wrong, in whole or in part.
func (c Check) FindsFault() bool { return c.Verdict == Refuted || c.Verdict == PartlySupported }

// A Conflict is two claims, by id, that a seat says cannot both be true.
type Conflict [2]string

// Split counts the checks that are for the claim, wholly or in part, and against it.
func (c Claim) Split() (pro, contra int) {
	for _, check := range c.Checks {
		switch check.Verdict {
		case Supported, PartlySupported:
			pro++
		case Refuted:
			contra++
		case Unverifiable:
		}
	}
	return pro, contra
}

// Settle gives the claim the verdict of its checks. Only one that all support is supported.
func (c *Claim) Settle() {
	whole := 0
	for _, check := range c.Checks {
		if check.Verdict == Supported {
			whole++
		}
	}
	if len(c.Checks) > 0 {
		c.Checker = c.Checks[0].Seat
	}
	switch pro, contra := c.Split(); {
	case contra > pro:
		c.Verdict = Refuted
	case contra == pro:
		c.Verdict = Unverifiable
	case whole == len(c.Checks):
		c.Verdict = Supported
	default:
		c.Verdict = PartlySupported
	}
}
