// Package desktop diagnoses a packaged desktop agent that will not open on
// Windows, from its folder's ACL and the event log, and can test that ACL's
// part in it by experiment.
package desktop

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Evidence is what could be read, from a machine or from files.
type Evidence struct {
	ACLs               map[string]ACL // by package family, or under "" if its folder is not named
	Events             []Event
	ACLFault, LogFault error // why either is missing
	folders            []string
}

// A Status says whether a fault was found.
type Status string

// The statuses.
const (
	Clear   Status = "clear"
	Found   Status = "found"
	Unknown Status = "unknown"
)

// A Conclusion is what a diagnosis or an experiment comes to.
type Conclusion struct {
	Status  Status `json:"status"`
	Finding string `json:"finding"`
	Detail  string `json:"detail"`
	Next    string `json:"next,omitzero"`
}

// A Diagnosis is of one package.
type Diagnosis struct {
	Check   string `json:"check"`
	Package string `json:"package"`
	Conclusion
	ACL     string   `json:"acl,omitzero"`
	Lacking []string `json:"lacking"`
	Failure *Event   `json:"failure,omitzero"` // the latest
	NotRead []string `json:"not_read"`
}

const (
	accessDenied  = "0x80070005"
	tryExperiment = "On that machine, `writ doctor desktop --experiment` tests whether the grant changes the launch."
)

var (
	matches = Conclusion{Found, "matches-reports", "Access was denied at launch, and the folder lacks the grant. Users have reported the two together; that does not prove the cause.", tryExperiment}
	aclOnly = Conclusion{Found, "grant-missing", "The folder lacks the grant, but Writ saw no launch that was denied access.", "If the app will not open, try it once and run this again."}
	noACL   = Conclusion{Found, "access-denied", "Access was denied at launch. Without the folder's ACL, Writ cannot say whether the grant is missing.", "Save it with `icacls FOLDER /save FILE`, and give it with --acl."}
	unread  = Conclusion{Unknown, "incomplete", "What was read shows no fault, but not everything was read.", "Give both the ACL and the log, with --acl and --events."}
	past    = Conclusion{Clear, "past-failure", "The folder has the grant, and the package has started a process since its last failure.", ""}
	nothing = Conclusion{Clear, "none", "The folder has the grant, and the log shows no Event 208 for the package.", ""}

	otherCode = Conclusion{Found, "other-code", "The launch failed with a code that Writ does not know, and that the reports about the ACL do not name.", "Give the event to the app's maker."}
	byCode    = map[string]Conclusion{
		accessDenied: {Found, "access-denied-with-grant", "Access was denied at launch, but the folder has the grant now.", "Try the app again. If it still fails, the cause is elsewhere: give the event to the app's maker."},
		"0x80070020": {Found, "sharing-violation", "The launch met a sharing violation. That is another fault, not the ACL.", "End what remains of the app's processes. Users report that signing out or restarting Windows clears it."},
		"0x80070002": {Found, "file-not-found", "The launch could not find a file. That is another fault, not the ACL.", "Repair the app in Settings, or install it again. Reset deletes its data."},
	}
)

// Diagnose judges each desktop agent that the evidence mentions, or only the
// one asked for by its name or its package family.
func (e Evidence) Diagnose(asked string) (diagnoses []Diagnosis, err error) {
	families := slices.AppendSeq(slices.Clone(e.folders), maps.Keys(e.ACLs))
	for _, event := range e.Events {
		families = append(families, event.family())
	}
	slices.Sort(families)
	families = slices.DeleteFunc(slices.Compact(families), func(family string) bool { return !chosen(family, asked) })
	_, unnamed := e.ACLs[""]
	switch {
	case unnamed && len(families) > 1:
		return nil, fmt.Errorf("the ACL does not say whose it is: name one of %s", strings.Join(families, ", "))
	case unnamed && len(families) == 0 && asked == "" && slices.ContainsFunc(e.Events, func(event Event) bool { return event.ID == launchFailed }):
		return nil, errors.New("the log's failures are all of other packages: name claude or chatgpt if the ACL is theirs")
	case unnamed && len(families) == 0:
		families = []string{""}
	case len(families) == 0:
		return nil, errors.Join(fmt.Errorf("found no folder or event of %s", orEither(asked)), e.ACLFault, e.LogFault)
	}
	for _, family := range families {
		diagnoses = append(diagnoses, e.diagnose(family))
	}
	return diagnoses, nil
}

func (e Evidence) diagnose(family string) Diagnosis {
	d := Diagnosis{Check: "desktop", Package: family}
	acl, haveACL := e.ACLs[family]
	if !haveACL {
		acl, haveACL = e.ACLs[""]
	}
	if haveACL {
		d.ACL, d.Lacking = acl.String(), acl.Lacking()
	} else {
		d.NotRead = append(d.NotRead, "the ACL: "+cmp.Or(e.ACLFault, errors.New("found no folder of this package")).Error())
	}
	if e.LogFault != nil {
		d.NotRead = append(d.NotRead, "the log: "+e.LogFault.Error())
	}
	d.Failure = latest(e.Events, family, launchFailed)
	started := latest(e.Events, family, processCreated)
	failing := d.Failure != nil && (started == nil || inOrder(*started, *d.Failure) <= 0)
	denied := d.Failure != nil && d.Failure.Code == accessDenied
	switch {
	case denied && d.Lacking != nil: // even if it has started since, as only a cold launch is said to fail
		d.Conclusion = matches
	case failing && denied && !haveACL:
		d.Conclusion = noACL
	case failing:
		d.Conclusion = cmp.Or(byCode[d.Failure.Code], otherCode)
	case d.Lacking != nil:
		d.Conclusion = aclOnly
	case d.NotRead != nil:
		d.Conclusion = unread
	case d.Failure != nil:
		d.Conclusion = past
	default:
		d.Conclusion = nothing
	}
	return d
}

func inOrder(a, b Event) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.Record, b.Record)) }

// latest returns a family's last event with an id, if it has one.
func latest(events []Event, family string, id int) (last *Event) {
	for _, e := range events {
		if e.ID == id && e.family() == family && (last == nil || inOrder(*last, e) < 0) {
			last = &e
		}
	}
	return last
}
