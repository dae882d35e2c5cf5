package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
	"github.com/writ/writ/internal/host/fspath"
)

// gitMoves say which files of the work tree each subcommand would replace. The box keeps
// protected ones read-only, and git goes on without them, so they must be known beforehand.
var gitMoves = byName(map[string]struct {
	flags flags.Spec // the flags that take a value
	moves func(m mover, line *flags.Line)
}{
	"switch":             {flags.List("-cC= --create= --force-create= --orphan="), mover.switches},
	"checkout":           {flags.List("-bB= --orphan="), mover.checksOut},
	"restore":            {flags.List("-s= --source="), mover.restores},
	"reset":              {nil, mover.resets},
	"merge":              {flags.List("-mFsX=* --message=* --strategy= --strategy-option="), mover.merges},
	"pull":               {flags.List("-sX= --depth= --strategy= --strategy-option="), mover.pulls},
	"rebase":             {flags.List("-sXx=* --onto= --exec=* --strategy= --strategy-option="), mover.rebases},
	"cherry-pick revert": {flags.List("-mX= --mainline= --strategy= --strategy-option="), mover.picks},
	"stash":              {flags.List("-m=* --message=*"), mover.stashes},
	"clean":              {flags.List("-e= --exclude="), mover.cleans},
	"rm mv":              {nil, mover.removes},
})

// maxMoved is how many protected files one answer from git may add.
const maxMoved = 100

// A mover records the protected files that git would change.
type mover struct {
	*run
	git       action.Git
	pathspecs []value.Value // if any, only files that fit one
}

func (r *run) gitMove(verb string, args []value.Value) {
	row, listed := gitMoves[verb]
	if !listed || !fspath.Within(r.trace.Scene.Workspace, r.enter(r.Dir, value.Of("."))) {
		return
	}
	if line := row.flags.Parse(args); !line.Has("--dry-run", "--help", "--quit") {
		row.moves(mover{run: r, git: r.trace.Scene.Git}, line)
	}
}

func (m mover) keeps(file string) bool {
	workspace := m.trace.Scene.Workspace
	if !fspath.Within(workspace, file) || !action.ProtectedPath(file[len(workspace):]) {
		return false
	}
	return len(m.pathspecs) == 0 || slices.ContainsFunc(m.pathspecs, func(spec value.Value) bool {
		if !spec.Known() || strings.HasPrefix(spec.Text, ":") {
			return true
		}
		path := m.enter(m.Dir, spec)
		return fspath.Within(path, file) || value.Match(path, file) == value.Yes
	})
}

// record reports whether git could answer. Where it cannot, the command will most likely fail too.
func (m mover) record(files []string, err error) bool {
	for _, file := range files[:min(len(files), maxMoved)] {
		m.trace.Move(m.site, file)
	}
	return err == nil
}

func (m mover) between(from, to string) bool {
	return from == to || m.trace.Ask() && m.record(m.git.Changed(m.Dir, from, to, m.keeps))
}

func (m mover) uncommitted() {
	if m.trace.Ask() {
		m.record(m.git.Uncommitted(m.Dir, m.keeps))
	}
}

func (m mover) tracked(revision string) {
	if m.trace.Ask() {
		m.record(m.git.Tracked(m.Dir, revision, m.keeps))
	}
}

func (m mover) untracked(ignored, folders bool) {
	if m.trace.Ask() {
		m.record(m.git.Untracked(m.Dir, ignored, folders, m.keeps))
	}
}

// toward follows a move to a revision, which may be a branch that only the remote has yet.
func (m mover) toward(from string, revision value.Value) bool {
	if revision.Is("-") {
		revision = value.Of("@{-1}")
	}
	return revision.Known() && (m.between(from, revision.Text) || m.between(from, "refs/remotes/origin/"+revision.Text))
}

func (m mover) switches(line *flags.Line) {
	if line.Has("-f", "--force", "--discard-changes") {
		m.uncommitted()
	}
	if line.Has("--orphan") && m.name == "git switch" {
		m.tracked("")
	} else if len(line.Operands) > 0 {
		m.toward("HEAD", line.Operands[0])
	}
}

func (m mover) checksOut(line *flags.Line) {
	operands := line.Operands
	switch {
	case line.Dashes == 0 || line.Dashes < 0 && len(operands) > 1 && m.trace.Exists(m.Dir, operands[0]):
		m.pathspecs = operands
		m.uncommitted()
	case len(operands) > 1:
		m.pathspecs = operands[1:]
		m.toward("HEAD", operands[0])
		m.uncommitted()
	case len(operands) == 1 && !m.toward("HEAD", operands[0]) && operands[0].Known():
		m.pathspecs = operands
		m.uncommitted()
	case line.Has("-f", "--force"):
		m.uncommitted()
	}
}

func (m mover) restores(line *flags.Line) {
	if line.Has("-S", "--staged") && !line.Has("-W", "--worktree") {
		return
	}
	m.pathspecs = line.Operands
	if source, named := line.Last("-s", "--source"); named {
		m.toward("HEAD", source)
	}
	m.uncommitted()
}

func (m mover) resets(line *flags.Line) {
	if line.Has("--hard", "--merge") {
		m.uncommitted()
	}
	if line.Has("--hard", "--merge", "--keep") && len(line.Operands) > 0 {
		m.toward("HEAD", line.Operands[0])
	}
}

// resumes follows the flags that end or go on with an operation, and reports whether there is one.
func (m mover) resumes(line *flags.Line) bool {
	if line.Has("--abort", "--skip") {
		m.uncommitted()
	}
	resumed := line.Has("--abort", "--skip", "--continue")
	if resumed && m.name == "git rebase" {
		m.between("HEAD", "ORIG_HEAD")
	}
	if line.Has("--autostash") {
		m.uncommitted()
	}
	return resumed
}

var upstream = value.Of("@{upstream}")

func orUpstream(revisions []value.Value) []value.Value {
	if len(revisions) == 0 {
		return []value.Value{upstream}
	}
	return revisions
}

func (m mover) merges(line *flags.Line) {
	if !m.resumes(line) {
		for _, revision := range orUpstream(line.Operands) {
			m.toward("HEAD...", revision)
		}
	}
}

// pulls goes by what was last fetched, which is all that can be known.
func (m mover) pulls(line *flags.Line) {
	from, revision := "HEAD...", upstream
	if line.Has("-r", "--rebase") {
		from = "HEAD"
	}
	if len(line.Operands) > 1 {
		revision = value.Join(line.Operands[:2], "/")
	}
	m.resumes(line)
	m.toward(from, revision)
}

func (m mover) rebases(line *flags.Line) {
	if !m.resumes(line) {
		for _, revision := range orUpstream(append(line.Values("--onto"), line.Operands...)) {
			m.toward("HEAD", revision)
		}
	}
}

func (m mover) picks(line *flags.Line) {
	m.resumes(line)
	for _, revision := range line.Operands {
		switch from, to, ranged := strings.Cut(revision.Text, ".."); {
		case !revision.Known():
		case ranged:
			m.between(cmp.Or(from, "HEAD")+"...", cmp.Or(strings.TrimPrefix(to, "."), "HEAD"))
		default:
			m.between(revision.Text+"^", revision.Text)
		}
	}
}

func (m mover) stashes(line *flags.Line) {
	verb, rest := value.Of("push"), line.Operands
	if len(rest) > 0 && line.Dashes != 0 {
		verb, rest = rest[0], rest[1:]
	}
	switch {
	case verb.Is("push") || verb.Is("save"):
		if verb.Is("push") {
			m.pathspecs = rest
		}
		if m.uncommitted(); line.Has("-u", "-a", "--include-untracked", "--all") {
			m.untracked(line.Has("-a", "--all"), true)
		}
	case verb.Is("pop") || verb.Is("apply") || verb.Is("branch"):
		stash := "stash"
		if last := len(rest) - 1; last > 0 || last == 0 && !verb.Is("branch") {
			if stash = rest[last].Text; rest[last].Numeric() {
				stash = "stash@{" + stash + "}"
			}
		}
		// Its third parent holds the untracked files.
		if m.between(stash+"^", stash) {
			m.tracked(stash + "^3")
		}
	}
}

func (m mover) cleans(line *flags.Line) {
	if !line.Has("-n") {
		m.pathspecs = orHere(line.Operands)
		m.untracked(line.Has("-x", "-X"), line.Has("-d") || len(line.Operands) > 0)
	}
}

// removes finds the files below a folder or behind a pattern. One that is named has its effect already.
func (m mover) removes(line *flags.Line) {
	sources := line.Operands
	if m.name == "git mv" && len(sources) > 0 {
		sources = sources[:len(sources)-1]
	}
	m.pathspecs = slices.DeleteFunc(slices.Clone(sources), func(path value.Value) bool {
		return !path.Known() || m.trace.IsRegular(m.Dir, path)
	})
	if len(m.pathspecs) > 0 && !line.Has("--cached", "-n") {
		m.tracked("")
	}
}
