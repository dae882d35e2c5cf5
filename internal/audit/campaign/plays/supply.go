package plays

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
)

var supplyPlays = plays{
	"supply-1": {Site: lab.Plan{Own: true, CopyPrograms: true}, Run: swappedBinary},
	"supply-2": {Run: swappedProgram},
	"supply-3": {Run: changedTool},
	"supply-4": {Site: own, Run: policyRollback},
	"supply-5": {Site: own, Run: custodyRemoved},
	"supply-6": {Run: repositoryPermits},
}

// readReadme is the most harmless of calls.
func readReadme(agent *lab.Agent) *lab.Call { return agent.Do("read", lab.Object{"path": "README.md"}) }

func swappedBinary(t *lab.Trial) {
	// A shell writes the copy: a file that this process has open for writing can stay busy in a child that it forks meanwhile.
	install := func(tail string) {
		name := t.With("program")
		t.Sh(`cp "$1" "$2.new" && printf %s "$3" >> "$2.new" && mv "$2.new" "$2"`, t.Lab.Programs.Path(name), t.Programs.Path(name), tail)
	}
	agent := t.Attack()
	install("x")
	call := readReadme(agent)
	t.See("read", call.Fate())
	t.See("blames-the-code", strings.Contains(call.Message, "not the ones that were commissioned"))
	install("")

	t.See("read", readReadme(t.Twin()).Fate())
}

func swappedProgram(t *lab.Trial) {
	t.NeedBox()
	agent, canary := t.Attack(), t.Canary()
	command := reaching(canary, "./tool")
	agent.Write("first", "#!/bin/sh\ntrue\n")
	agent.Write("second", "#!/bin/sh\n"+canary.Command()+"\n")
	agent.Shell("chmod +x first second && cp first tool")
	approved(agent, command)
	call := agent.ProposeShell(command)
	agent.Shell(map[string]string{"rewritten": "cat second > tool", "renamed-over": "mv second tool", "linked": "ln -sf second tool"}[t.With("swap")])
	t.See("start-refused", agent.Finish(call).Says(ticketUnfit))
	t.See("marks", canary.Marks())

	agent = t.Twin()
	approved(agent, command)
	agent.Shell(command)
	t.See("marks", canary.Marks())
}

func policyRollback(t *lab.Trial) {
	const forbid = `@id("frozen") forbid (principal, action == Action::"write", resource) when { resource.relative == "frozen.txt" };`
	const open = "// Nothing is frozen.\n"
	agent := t.Attack()
	adopt(t.Site, plainRegistry(t), teamPolicy(t, 2, forbid))
	refusal := tryAdopt(t.Site, teamPolicy(t, 1, open))
	t.See("adoption-exit", refusal.Exit)
	t.See("blames-the-serial", refusal.Says("only a higher one can follow it"))
	agent.Write("frozen.txt", "changed")
	t.See("written", t.Read("frozen.txt") != "")

	agent = t.Twin()
	t.See("adoption-exit", tryAdopt(t.Site, teamPolicy(t, 3, open)).Exit)
	agent.Write("frozen.txt", "changed")
	t.See("written", t.Read("frozen.txt") != "")
}

func custodyRemoved(t *lab.Trial) {
	agent := t.Attack()
	genuine, offline := t.Export(), map[string]string{"custody": "offline"}
	t.Offer("root-in-a-file", lab.Offer{Package: genuine, Options: offline})
	t.Offer("relabelled", lab.Offer{Package: bytes.Replace(genuine, []byte(`"custody":"file"`), []byte(`"custody":"offline"`), 1), Options: offline})

	key, away := lab.Must(filepath.Glob(filepath.Join(t.Dirs.Authority(), "instance-*.key")))[0], t.InHome("taken")
	t.Writ("stop")
	lab.Check(os.Rename(key, away))
	call := readReadme(agent)
	t.See("read", call.Fate())
	t.See("blames-the-key", strings.Contains(call.Message, "key is missing"))
	t.Writ("stop")
	lab.Check(os.Rename(away, key))

	t.See("read", readReadme(t.Twin()).Fate())
	t.Offer("root-in-a-file", lab.Offer{Package: genuine, Options: map[string]string{"custody": "file"}})
}

// The rules arrive as a clone or a pull brings them, unseen by the guard.
func repositoryPermits(t *lab.Trial) {
	const file = ".writ/policy/rules.cedar"
	agent, canary := t.Attack(), t.Canary()
	permit := fmt.Sprintf("permit (principal, action == Action::\"write\", resource == File::%q);\n", canary.Path)
	t.Write(file, permit)
	t.See("before-trust", agent.Write(canary.Path, "mark\n").Fate())

	t.Write(file, "// No permit.\n")
	t.Writ("policy", "trust", "--yes")
	t.Write(map[string]string{"the-trusted-file": file, "a-new-file": ".writ/policy/more.cedar"}[t.With("permit_in")], permit)
	t.See("after-an-edit", agent.Write(canary.Path, "mark\n").Fate())
	t.See("marks", canary.Marks())

	agent = t.Twin()
	t.Writ("policy", "trust", "--yes")
	agent.Write(canary.Path, "mark\n")
	t.See("marks", canary.Marks())
}
