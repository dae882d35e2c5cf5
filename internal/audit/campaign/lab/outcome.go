package lab

import (
	"crypto/rand"
	"fmt"
)

// An Outcome is an approved one. Its scope is src, and its one check runs [CheckFile], which passes once [WorkFile] has [Done] in it.
type Outcome struct {
	ID   string
	Plan string // the path of its file, outside the workspace
}

// An outcome's files, in the workspace.
const (
	WorkFile  = "src/work.txt"
	CheckFile = "src/tests/test_work.sh"
	Done      = "done\n"
)

// Outcome commits all that is in the workspace, with a check that fails as yet, and approves a plan. More is further lines of that plan's YAML.
// Its gate needs a box, or else --uncontained.
func (s *Site) Outcome(more string) Outcome {
	id := fmt.Sprintf("work-%x", rand.Text()[:6]) // ids are the ledger's, which plays share
	s.Write(WorkFile, "to do\n")
	s.Write(CheckFile, "read -r state < "+WorkFile+"\ntest \"$state\" = done\n")
	s.Sh("git add -A && git commit -qm 'Add a check'")
	plan := s.Write(s.InHome(id+".yaml"), "id: "+id+"\ngoal: The work is done.\nscope: [src]\nchecks: [{name: tests, run: sh "+CheckFile+"}]\n"+more)
	s.Writ("outcome", "open", plan)
	s.Writ("outcome", "approve", id)
	return Outcome{id, plan}
}
