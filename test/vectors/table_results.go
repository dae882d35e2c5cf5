package vectors

// resultTable has results that are no breach, but that leave something not shown.
var resultTable = table{"result", begun, []row{
	{"of-a-run-never-seen", ok, func(s *story) {
		s.call(reading).decide().result(object{"run": "run-2"}).result(object{"run": "run-2"})
		s.undecided = 2
	}},
	{"of-a-joined-run", ok, func(s *story) {
		s.join().call(reading).result().again().decide().result()
		s.undecided = 1
	}},
	{"denied-in-a-joined-run", breach, func(s *story) { s.join().call(wiping).decide().result().finds("ran-unpermitted") }},
	{"watched-across-a-restart", breach, func(s *story) { s.start().call(reading).result().finds("result-without-decision") }},
	{"watched-when-joined-is-false", breach, func(s *story) {
		s.join().last().record["joined"] = false
		s.call(reading).result().finds("result-without-decision")
	}},
	{"restating-changes-no-watch", breach, func(s *story) {
		s.add("run", object{"run": s.run, "joined": true}).finds("run-restated")
		s.call(reading).result().finds("result-without-decision")
		s.join().enter(s.run, s.workspace).finds("run-restated")
		s.call(reading).result()
		s.undecided = 1
	}},

	{"contained-and-never-started", ok, func(s *story) {
		s.call(building).decide().result().result().decide().result()
		s.call(building).decide().result()
		s.unseen = 2
	}},
	{"contained-in-the-background", ok, func(s *story) { s.call(building).decide().result().execute().exit().result() }},
	{"started-twice-in-the-background", ok, func(s *story) {
		s.call(building).decide().result()
		s.call(building).decide().decide().result().execute().execute().exit().exit()
		s.unseen = 1
	}},
	{"contained-again-and-not-started", ok, func(s *story) {
		s.call(building).decide().result().execute().exit().decide().result()
		s.unseen = 1
	}},
	{"contained-and-then-allowed", ok, func(s *story) { s.call(building).decide().with(listing, object{"boxed": false}).decide().result() }},
	{"allowed-after-it-was-unseen", ok, func(s *story) {
		s.call(building).decide().result().with(listing, object{"boxed": false}).decide().result()
		s.unseen = 1
	}},
	{"never-bound-for-the-box", ok, func(s *story) {
		s.call(listing).decide().result()
		s.call(fetching, inBox).queue().answer("once").grant().result()
	}},
	{"seen-through-another-action", breach, func(s *story) {
		s.call(building).decide().result().execute(object{"action_hash": "another"}).finds("execution-without-permit").exit()
	}},
}}

// join begins a run that was under way before Writ saw it.
func (s *story) join() *story {
	s.enter("joined "+s.run, s.workspace).last().record["joined"] = true
	return s
}
