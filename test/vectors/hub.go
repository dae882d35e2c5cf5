package vectors

// The story's machine is Ada's.
const machine, ada, bea, cyd = "laptop", "ada@example.com", "bea@example.com", "cyd@example.com"

var hubKey = lazily(newInstance, "hub")

func (s *story) enrol(changes ...object) *story {
	enrolment := merge(object{"ledger": "ledger-1", "machine": machine, "tenant": "acme", "owner": ada}, changes...)
	s.hub = object{"key": hubKey().id(), "tenant": enrolment["tenant"]}
	return s.add("join", object{"enrolment": enrolment, "key": encode(hubKey().public), "signature": hubKey().sign("writ/enrolment", enrolment)})
}

func enrolled(s *story) { s.enrol() }

// A poll is a request that people answer at the hub.
type poll struct {
	call
	asked uint64
}

func (c call) poll() poll { return poll{c.queue(), c.story.last().index} }

func (p poll) vote(person string, changes ...object) poll {
	vote := merge(object{
		"request": p.members["request"], "action_hash": p.members["action_hash"], "asked": p.asked,
		"machine": machine, "person": person, "yes": true, "note": "", "time": stamp(p.story.clock),
	}, changes...)
	p.story.add("vote", object{"vote": vote, "signature": hubKey().sign("writ/vote", vote)})
	return p
}

// voteUnder is a yes with a mandate.
func (p poll) voteUnder(person string, mandate statement) poll {
	p.vote(person).story.last().record["mandate"] = mandate.id()
	return p
}

// pass grants the request once, and expects findings about the decision.
func (c call) pass(findings ...string) { c.answer("once").granted(findings...) }

func (c call) granted(findings ...string) call { return c.route("granted").finds(findings...).use() }

// witness keeps the checkpoint, as a key has countersigned it.
func (s *story) witness(key *instance, changes ...object) *story {
	const seen = "2027-01-04T10:00:30.000000Z"
	body := merge(object{"checkpoint": checkpointID(s.checkpointBody()), "time": seen}, changes...)
	s.keepCheckpoint().earlier += line("witness", body, key.sign("writ/witness", body))
	if s.hub != nil {
		s.hub["witnessed"] = seen
	}
	return s
}

// amend changes the last record, after anything in it was signed.
func (s *story) amend(changes ...object) { s.last().record = merge(s.last().record, changes...) }

// amendIn changes an object in the last record.
func (s *story) amendIn(member string, changes ...object) {
	s.amend(object{member: merge(s.last().record[member].(object), changes...)})
}
