package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A walker follows one command through every world that it could reach.
type walker struct {
	*trace.Trace
	command     string
	sighted     []sighted // the command's here-documents, once a nested shell has asked
	resumptions int       // how many syntax errors have been passed

	functions []*function
	jumped    worlds            // left by break, continue or return, for a loop or a function to pick up
	aborted   worlds            // left by an error, after which bash goes on with the next line
	consumers []consumer        // each >(...) that waits for the output of its command
	sockets   map[string]string // the host behind each descriptor opened on /dev/tcp
}

// A frame is what surrounds a statement.
type frame struct {
	text      string // the shell text that positions refer to
	outermost bool   // the text is the command itself
	topLevel  bool   // the statements are the text's own, and not inside another
	dialect   program.Dialect
	stdin     *value.Input
	stdout    *output   // nil if nothing follows it
	locals    *[]string // nil outside a function
}

func (f frame) written(node syntax.Node) string {
	end := min(int(node.End().Offset()), len(f.text))
	return f.text[min(int(node.Pos().Offset()), end):end]
}

func (f frame) source(node syntax.Node) string { return value.Excerpt(f.written(node)) }

func (f frame) span(node syntax.Node) action.Span {
	if start, end := int(node.Pos().Offset()), int(node.End().Offset()); f.outermost && start < end && start < len(f.text) {
		return action.Span{Start: start, End: min(end, len(f.text))}
	}
	return action.Span{}
}

// An output gathers what statements print.
type output struct {
	content value.Value
	written bool
}

func (f frame) print(v value.Value) {
	switch out := f.stdout; {
	case out == nil:
	case out.written:
		out.content = value.Concat(out.content, v).Blur()
	default:
		out.content, out.written = v, true
	}
}

func (w *walker) unknown(f frame, node syntax.Node, why string) {
	w.Unknown(trace.Site{Source: f.source(node)}, why)
}

// needsBash notes syntax that sh may read as something else altogether.
func (w *walker) needsBash(f frame, node syntax.Node) {
	if f.dialect == program.POSIX {
		w.unknown(f, node, "sh may read this otherwise than bash does")
	}
}

// list walks statements that are one level further in.
func (w *walker) list(f frame, stmts []*syntax.Stmt, in worlds) outcome {
	result := eitherWay(in)
	if len(in) == 0 || !w.Enter() {
		return result
	}
	defer w.Leave()
	resumes := f.topLevel
	f.topLevel = false
	for i, stmt := range stmts {
		// What follows an exit is walked all the same, as if the exit had not been reached.
		if next := result.all(); len(next) > 0 {
			in = next
		}
		if resumes && i > 0 && stmt.Pos().Line() != stmts[i-1].Pos().Line() {
			in, w.aborted = in.or(w.aborted), nil
		}
		result = w.statement(f, stmt, in)
	}
	return result
}

// mayAbort notes that an error here would make bash drop the rest of the line.
func (x *expander) mayAbort() { x.aborted = x.aborted.or(worlds{x.world}) }

// capture walks statements and returns what they print.
func (w *walker) capture(f frame, walk func(frame) outcome, stmts ...*syntax.Stmt) (value.Value, outcome) {
	out := output{content: value.Guess("")}
	f.stdout = &out
	result := walk(f)
	if len(stmts) != 1 || !printsOnce(stmts[0]) {
		return out.content.Blur(), result
	}
	return out.content, result
}

// printsOnce reports whether a statement's output is that of one command, which surely runs.
func printsOnce(stmt *syntax.Stmt) bool {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return !stmt.Background
	case *syntax.BinaryCmd:
		return !stmt.Background && isPipe(cmd)
	}
	return false
}

func (w *walker) statement(f frame, stmt *syntax.Stmt, in worlds) (result outcome) {
	if !w.Step() {
		return eitherWay(in)
	}
	if w.Hurried() && len(in) > 1 {
		in = in[:1]
	}
	if stmt.Background && f.stdin != nil {
		f.stdin = value.Redirected(f.stdin.Take("&").Blur())
	}
	switch call, isCall := stmt.Cmd.(*syntax.CallExpr); {
	case isCall || len(stmt.Redirs) > 0:
		for _, at := range in {
			result = result.or(w.redirected(f, stmt, call, at))
		}
	default:
		result = w.compound(f, stmt.Cmd, in)
	}
	switch {
	case stmt.Background:
		return eitherWay(in)
	case stmt.Negated:
		return outcome{ok: result.failed, failed: result.ok}
	}
	return result
}

func (w *walker) compound(f frame, cmd syntax.Command, in worlds) outcome {
	switch cmd := cmd.(type) {
	case *syntax.BinaryCmd:
		if isPipe(cmd) {
			return w.pipeline(f, cmd, in)
		}
		return w.chain(f, cmd, in)
	case *syntax.Block:
		return w.list(f, cmd.Stmts, in)
	case *syntax.Subshell:
		w.list(f, cmd.Stmts, in)
		return eitherWay(in)
	case *syntax.IfClause:
		return w.conditional(f, cmd, in)
	case *syntax.CaseClause:
		return w.cases(f, cmd, in)
	case *syntax.WhileClause:
		return w.while(f, cmd, in)
	case *syntax.ForClause:
		return w.forLoop(f, cmd, in)
	case *syntax.FuncDecl:
		return w.define(f, cmd, in)
	case *syntax.TimeClause:
		if cmd.Stmt == nil {
			return eitherWay(in)
		}
		// In sh, time is a program, and what it times cannot change the shell.
		return w.list(f, []*syntax.Stmt{cmd.Stmt}, in).or(eitherWay(in))
	case *syntax.CoprocClause:
		w.unknown(f, cmd, "a coprocess takes its input later")
		w.list(f, []*syntax.Stmt{cmd.Stmt}, in)
		return eitherWay(in)
	}
	return clauseOutcome(cmd, w.evaluate(f, in, func(x *expander) { x.clause(cmd) }))
}

// evaluate expands something in each world, and returns the worlds that result.
func (w *walker) evaluate(f frame, in worlds, expand func(*expander)) worlds {
	return in.each(func(at world) world {
		x := expander{walker: w, frame: f, world: at}
		expand(&x)
		return x.world
	})
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// links flattens a run of like operators. The parser nests them to the left,
// and a long run is no deeper than a short one.
func links(cmd *syntax.BinaryCmd) []*syntax.BinaryCmd {
	run := []*syntax.BinaryCmd{cmd}
	for {
		left, ok := cmd.X.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(left) != isPipe(cmd) || cmd.X.Negated || len(cmd.X.Redirs) > 0 {
			slices.Reverse(run)
			return run
		}
		run, cmd = append(run, left), left
	}
}

func (w *walker) chain(f frame, cmd *syntax.BinaryCmd, in worlds) outcome {
	run := links(cmd)
	result := w.statement(f, run[0].X, in)
	for _, link := range run {
		taken, skipped := result.ok, outcome{failed: result.failed}
		if link.Op == syntax.OrStmt {
			taken, skipped = result.failed, outcome{ok: result.ok}
		}
		if len(taken) == 0 {
			taken = in
		}
		result = w.statement(f, link.Y, taken).or(skipped)
	}
	return result
}

func (w *walker) pipeline(f frame, cmd *syntax.BinaryCmd, in worlds) outcome {
	run, result := links(cmd), eitherWay(in)
	for _, at := range in {
		stage := f
		walk := func(stmt *syntax.Stmt) (value.Value, outcome) {
			return w.capture(stage, func(f frame) outcome { return w.statement(f, stmt, worlds{at}) }, stmt)
		}
		printed, last := walk(run[0].X)
		for _, link := range run {
			if !w.Step() {
				break
			}
			if link.Op == syntax.PipeAll {
				printed = printed.Blur()
			}
			stage.stdin = value.Piped(printed)
			printed, last = walk(link.Y)
		}
		f.print(printed)
		// Zsh runs the last stage in the shell itself.
		if f.dialect != program.Bash {
			result = result.or(eitherWay(last.all()))
		}
	}
	return result
}

func (w *walker) conditional(f frame, clause *syntax.IfClause, in worlds) (result outcome) {
	for ; clause != nil; clause = clause.Else {
		if len(clause.Cond) == 0 {
			return result.or(w.list(f, clause.Then, in))
		}
		tested := w.list(f, clause.Cond, in)
		result, in = result.or(w.list(f, clause.Then, tested.ok)), tested.failed
	}
	return result.or(outcome{ok: in})
}

func (w *walker) cases(f frame, clause *syntax.CaseClause, in worlds) outcome {
	in = w.evaluate(f, in, func(x *expander) { x.text(clause.Word) })
	result := eitherWay(in)
	for _, item := range clause.Items {
		in = in.or(w.evaluate(f, in, func(x *expander) {
			for _, pattern := range item.Patterns {
				x.text(pattern)
			}
		}))
		after := w.list(f, item.Stmts, in)
		if result = result.or(after).or(eitherWay(in)); item.Op != syntax.Break {
			in = in.or(after.all())
		}
	}
	return result
}
