package vectors

import "fmt"

// A task writes the records about one outcome.
type task struct {
	story   *story
	members object // the outcome, and its present basis, round and packet
	terms   object
}

// gitID makes up the id of a tree or a commit.
func gitID(name string) string { return hashOf(name)[:40] }

// task names a new outcome, which will need two checks, a rule and a criterion.
func (s *story) task(changes ...object) task {
	s.tasks++
	members := merge(object{
		"outcome": fmt.Sprint("outcome-", s.tasks), "workspace": s.workspace, "plan": object{"goal": "Add a basket", "scope": array{"src/**"}},
		"tree": gitID(fmt.Sprint("tree ", s.tasks)), "commit": gitID(fmt.Sprint("commit ", s.tasks)), "round": "round-1", "packet": "packet-1",
	}, changes...)
	plan, stated := members["plan"]
	if !stated {
		plan = object{}
	}
	return task{s, members, nil}.needs(object{
		"outcome": members["outcome"], "workspace": members["workspace"], "plan": digest("writ/plan", canonical(plan)),
		"checks": []string{"build", "test"}, "rules": []string{"rule"}, "criteria": []string{"criterion"},
	})
}

// needs changes the terms, and with them the basis that later records name.
func (t task) needs(changes object) task {
	t.terms = merge(t.terms, changes)
	return t.with(object{"basis": digest("writ/basis", canonical(t.terms))})
}

func (t task) with(changes object) task {
	t.members = merge(t.members, changes)
	return t
}

// record adds a record that repeats the named members of the task.
func (t task) record(kind string, own object, changes []object, names ...string) task {
	for _, name := range append(names, "outcome") {
		if value, has := t.members[name]; has {
			own[name] = value
		}
	}
	t.story.add(kind, append([]object{own}, changes...)...)
	return t
}

func (t task) propose(changes ...object) task {
	return t.record("outcome", object{}, changes, "workspace", "plan")
}

func (t task) approve(changes ...object) task {
	return t.record("basis", object{"terms": t.terms}, changes, "workspace")
}

// begin is a proposal and its basis.
func (t task) begin() task { return t.propose().approve() }

func (t task) abandon() task { return t.record("abandon", object{}, nil) }

func (t task) check(name string, passed bool, changes ...object) task {
	return t.record("check", object{"name": name, "passed": passed}, changes, "basis", "tree", "round")
}

func (t task) passChecks() task { return t.check("build", true).check("test", true) }

func (t task) ask(questions ...string) task {
	return t.record("packet", object{"questions": list(questions)}, nil, "basis", "tree", "round", "packet")
}

func (t task) judge(passed ...string) task {
	return t.record("judgment", object{"passed": list(passed)}, nil, "basis", "packet")
}

// review is a packet whose questions all pass.
func (t task) review(questions ...string) task { return t.ask(questions...).judge(questions...) }

// prove is all the evidence that the usual terms need.
func (t task) prove() task { return t.passChecks().review("rule", "criterion") }

func (t task) waive(questions ...string) task {
	return t.record("waiver", object{"questions": list(questions)}, nil, "basis")
}

func (t task) gate(changes ...object) task {
	return t.record("gate", object{"clear": true}, changes, "basis", "tree", "round")
}

func untouched(questions ...string) object { return object{"untouched": questions} }

// ready is an outcome that lacks only its completion.
func (t task) ready() task { return t.begin().prove().gate() }

func (t task) complete(changes ...object) task {
	return t.record("completion", object{}, changes, "workspace", "basis", "tree", "commit")
}

func (t task) finds(findings ...string) task {
	t.story.finds(findings...)
	return t
}

// list is never null, as no list may be.
func list(elements []string) []string { return append([]string{}, elements...) }
