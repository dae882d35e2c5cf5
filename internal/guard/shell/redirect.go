package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/program"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A sink is where a redirection sends output: a file, or a host.
type sink struct {
	site   trace.Site
	path   value.Value
	host   string
	remote bool
	stdout bool // the standard output goes there, and not just some other descriptor
}

// A plumbing is what the redirections of one statement come to.
type plumbing struct {
	stdin    *value.Input
	sinks    []sink
	mixed    bool // the output may not be just what the command prints
	fallible bool // an input may fail to open, and then nothing is printed
}

// A consumer is a >(...), which reads what its command writes to it.
type consumer struct {
	frame frame
	stmts []*syntax.Stmt
	world world
}

// redirected walks a simple command, or any statement with redirections, in one world.
func (w *walker) redirected(f frame, stmt *syntax.Stmt, call *syntax.CallExpr, at world) outcome {
	waiting := len(w.consumers)
	x := expander{walker: w, frame: f, world: at, defers: true}
	// Words are expanded before redirections take effect.
	var args []value.Value
	if call != nil {
		var disclosed []action.Effect
		x.disclosed = &disclosed
		args = x.fields(call.Args)
		x.disclosed = nil
		defer w.settle(disclosed, w.Mark(), f.source(call))
	}
	p := plumbing{stdin: f.stdin}
	// What exec opens stays open.
	if len(args) != 1 || !args[0].Is("exec") {
		defer w.Close(w.Inputs())
	}
	for _, redirect := range stmt.Redirs {
		if w.Step() {
			x.redirect(redirect, &p)
		}
	}
	run := func(f frame) outcome {
		switch f.stdin = p.stdin; {
		case call != nil:
			return w.simple(f, call, args, x.world)
		case stmt.Cmd == nil:
			f.print(f.stdin.Take("").Blur())
			return eitherWay(worlds{x.world})
		}
		return w.compound(f, stmt.Cmd, worlds{x.world})
	}
	if len(stmt.Redirs) == 0 && len(w.consumers) == waiting {
		return run(f)
	}
	printed, result := w.capture(f, run, stmt)
	w.deliver(f, p, printed, waiting)
	// If a redirection fails, the command does not run.
	return result.or(outcome{failed: worlds{at}})
}

func (w *walker) deliver(f frame, p plumbing, printed value.Value, waiting int) {
	for _, s := range p.sinks {
		content := printed
		if !s.stdout {
			content = value.Value{Taint: printed.Taint}
		}
		if s.remote {
			w.Connect(s.site, s.host, content.Taint)
		} else {
			w.Write(s.site, s.path, trace.Manner{}, content)
		}
	}
	consumers := slices.Clone(w.consumers[waiting:])
	w.consumers = w.consumers[:waiting]
	for _, c := range consumers {
		c.frame.stdin, p.mixed = value.Piped(printed.Blur()), true
		w.list(c.frame, c.stmts, worlds{c.world})
	}
	if p.mixed || p.fallible && printed.Known() {
		printed = printed.Blur()
	}
	f.print(printed)
}

func (x *expander) redirect(r *syntax.Redirect, p *plumbing) {
	descriptor := ""
	if r.N != nil {
		if descriptor = r.N.Value; len(descriptor) > 1 {
			x.unknown(x.frame, r, "shells differ on what "+descriptor+" before a redirection means")
		}
	}
	if descriptor != "" && descriptor != "0" && slices.Contains(inputOperators, r.Op) {
		x.strayInput(r)
	}
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		p.feed(x, descriptor, value.Piped(x.document(r)))
		return
	case syntax.WordHdoc:
		p.feed(x, descriptor, value.Piped(x.hereString(r.Word)))
		return
	case syntax.RdrAll, syntax.AppAll:
		x.needsBash(x.frame, r)
	}
	site := trace.Site{Dir: x.world.dir, Source: x.frame.source(r)}
	targets := x.fields([]*syntax.Word{r.Word})
	for _, target := range targets {
		duplicates := r.Op == syntax.DplIn || r.Op == syntax.DplOut
		if duplicates && target.Known() && strings.Trim(target.Text, "0123456789-") == "" {
			x.duplicate(r, descriptor, target.Text, site, p)
		} else {
			x.open(r, descriptor, target, site, p)
		}
	}
}

var inputOperators = []syntax.RedirOperator{syntax.RdrIn, syntax.RdrInOut, syntax.DplIn, syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc}

func (x *expander) strayInput(r *syntax.Redirect) {
	x.unknown(x.frame, r, "an input on another descriptor than 0 can be opened again for writing")
}

// feed gives the command an input. Zsh joins it to any that there already is.
func (p *plumbing) feed(x *expander, descriptor string, in *value.Input) {
	p.fallible = p.fallible || !in.IsPipe() || !in.Take("").Known()
	switch {
	case descriptor != "" && descriptor != "0":
		// The command can still get at it, as with cat <&3.
		p.stdin = value.Redirected(value.Value{Taint: p.stdin.Take("").Taint | in.Take("").Taint})
	case x.frame.dialect == program.Zsh && p.stdin != nil:
		p.stdin = value.Redirected(value.Concat(p.stdin.Take(""), in.Take("")).Blur())
	default:
		p.stdin = in
	}
}

func (x *expander) duplicate(r *syntax.Redirect, descriptor, original string, site trace.Site, p *plumbing) {
	p.mixed = true
	if number, err := strconv.Atoi(strings.TrimSuffix(original, "-")); err == nil {
		original = strconv.Itoa(number)
	}
	host, remote := x.sockets[original]
	if r.Op == syntax.DplIn {
		x.Duplicate(cmp.Or(descriptor, "0"), original)
	} else if x.Duplicate(cmp.Or(descriptor, "1"), original); original == "0" {
		x.strayInput(r)
	}
	switch {
	case r.Op == syntax.DplIn || descriptor == "0":
		content := value.Value{Taint: p.stdin.Take("").Taint}
		if remote {
			content.Taint |= value.Downloaded
		}
		p.stdin = value.Redirected(content)
	case remote:
		p.sinks = append(p.sinks, sink{site: site, host: host, remote: true})
	}
}

func (x *expander) open(r *syntax.Redirect, descriptor string, target value.Value, site trace.Site, p *plumbing) {
	reads := r.Op == syntax.RdrIn || r.Op == syntax.RdrInOut || r.Op == syntax.DplIn
	writes := r.Op != syntax.RdrIn && r.Op != syntax.DplIn
	host, remote := socketHost(target)
	if remote {
		x.Connect(site, host, target.Taint)
		if x.sockets == nil {
			x.sockets = map[string]string{}
		}
		x.sockets[descriptor] = host
	}
	if reads {
		x.Open(site.Dir, cmp.Or(descriptor, "0"), target)
	}
	switch {
	case !reads:
	case remote:
		p.feed(x, descriptor, value.Redirected(value.Value{Taint: value.Downloaded}))
	case target.Is("/dev/stdin") || target.Is("/dev/fd/0"):
	default:
		p.feed(x, descriptor, value.Redirected(x.Read(site, target)))
	}
	if writes {
		p.mixed = p.mixed || descriptor != "2" || !target.Is("/dev/null")
		p.sinks = append(p.sinks, sink{site, target, host, remote, descriptor == "" || descriptor == "1"})
	}
}

// socketHost reports whether bash would open a path as a connection.
func socketHost(path value.Value) (host string, remote bool) {
	for _, prefix := range []string{"/dev/tcp/", "/dev/udp/"} {
		if rest, ok := strings.CutPrefix(path.Start(), prefix); ok {
			if host, _, ok = strings.Cut(rest, "/"); !ok {
				host = ""
			}
			return host, true
		}
	}
	return "", false
}
