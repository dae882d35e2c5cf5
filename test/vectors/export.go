package vectors

import (
	"slices"
	"strings"
)

const versionLine = `["writ-evidence",1]` + "\n"

// export is how a story becomes a package, and the package once it is sealed.
type export struct {
	scope   string
	shown   map[uint64]bool // records that are kept or left out against the rule
	borders []uint64        // sizes that no gap skips

	// Changes to the bodies, made before they are signed.
	checkpoint, claim object

	lines     []string // each with its line feed; tables tamper with these
	signed    object   // the checkpoint's body
	claimed   object   // the claim's
	lineOf    map[uint64]int
	claimLine int
}

var contextTypes = []any{
	"start", "commission", "policy", "trust", "request", "answer", "use", "close",
	"statement", "join", "leave", "reservation", "conflict", "settle", "vote",
}

// only makes the package a partial one, about a run.
func (s *story) only(run string) *story {
	s.scope = "run:" + run
	return s
}

func (s *story) shows(e entry) bool {
	if shown, chosen := s.shown[e.index]; chosen {
		return shown
	}
	member, id, partial := strings.Cut(s.scope, ":")
	return !partial || e.record[member] == id || slices.Contains(contextTypes, e.record["type"])
}

func (s *story) checkpointBody(changes ...object) object {
	c := s.inForce()
	body := merge(headOf(s.entries), object{"commission": c.id, "ledger": c.body["ledger"], "time": signedAt})
	return merge(body, changes...)
}

func checkpointID(body object) string { return digest("writ/checkpoint-id", canonical(body)) }

func checkpointLine(key *instance, body object) string {
	return line("checkpoint", body, key.sign("writ/checkpoint", body))
}

func claimLine(key *instance, body object) string {
	return line("claim", body, key.sign("writ/claim", body))
}

// keepCheckpoint signs the ledger as it stands, for the verifier to be given as the earlier checkpoint.
func (s *story) keepCheckpoint(changes ...object) *story {
	s.earlier = versionLine + checkpointLine(s.inForce().key, s.checkpointBody(changes...))
	s.extends = s.size()
	s.borders = append(s.borders, s.size())
	return s
}

// seal signs the package, once. What is done to it afterwards is done without a key.
func (s *story) seal() *story {
	if s.lineOf != nil {
		return s
	}
	key := s.inForce().key
	s.signed = s.checkpointBody(s.checkpoint)
	s.lines = []string{versionLine, checkpointLine(key, s.signed)}
	for _, c := range s.chain {
		s.lines = append(s.lines, c.line)
	}
	selection := []string{line("scope", s.scope)}
	s.lines = append(s.lines, selection[0])

	entries := slices.Clone(s.entries)
	for i, e := range entries {
		if !s.shows(e) {
			entries[i] = e.gap()
		}
	}
	s.lineOf = map[uint64]int{}
	records := 0
	for _, e := range joinGaps(entries, s.borders) {
		text := e.text() + "\n"
		s.lines = append(s.lines, text)
		s.lineOf[e.index] = len(s.lines)
		if e.record == nil {
			selection = append(selection, text)
		} else {
			records++
		}
	}
	s.claimed = merge(object{
		"checkpoint": checkpointID(s.signed), "records": records, "zeros": zerosOf(s.findings),
		"selection": digest("writ/selection", strings.Join(selection, "")),
	}, s.claim)
	s.lines = append(s.lines, claimLine(key, s.claimed))
	s.claimLine = len(s.lines)
	return s
}

func (s *story) text() string { return strings.Join(s.seal().lines, "") }

// A place is a line of the package as it was sealed, counted from 1.
type place func(*story) int

func atLine(n int) place          { return func(*story) int { return n } }
func atCommission(n int) place    { return atLine(2 + n) }
func atRecord(index uint64) place { return func(s *story) int { return s.lineOf[index] } }
func atScope(s *story) int        { return 3 + len(s.chain) }
func atLast(s *story) int         { return s.claimLine - 1 }
func atClaim(s *story) int        { return s.claimLine }
func afterClaim(s *story) int     { return s.claimLine + 1 }

var atEarlier, atVersion, atCheckpoint = atLine(0), atLine(1), atLine(2)

func (s *story) read(at place) string { return s.seal().lines[at(s)-1] }

// put sets any number of lines in the place of one.
func (s *story) put(at place, lines ...string) {
	s.seal()
	s.lines = slices.Replace(s.lines, at(s)-1, at(s), lines...)
}

func (s *story) edit(at place, old, with string) { s.put(at, replace(s.read(at), old, with)) }

// rewrite changes the package's bytes as a whole.
func (s *story) rewrite(change func(string) string) { s.lines = []string{change(s.text())} }

// tell gives another story, to take parts from.
func tell(parts ...func(*story)) *story {
	s := newStory()
	for _, part := range parts {
		part(s)
	}
	return s
}
