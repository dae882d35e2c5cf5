package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// A connector sends its operands and its input to the host that its first operand names.
type connector struct {
	flags   flags.Spec
	session bool     // with nothing to send, it gives a prompt on the other side
	runs    []string // flags that let the other side drive a program
}

func (c connector) apply(r *run) {
	line := c.flags.Parse(r.args)
	if len(line.Operands) == 0 && line.Has(infoFlags...) {
		return
	}
	sent := value.TaintOf(line.Operands) | r.input().Taint
	for command := range strings.Lines(r.input().Text) {
		if path, uploads := strings.CutPrefix(command, "put "); uploads && c.session {
			path, _, _ = strings.Cut(strings.TrimSpace(path), " ")
			sent |= r.mention(value.Of(path))
		}
	}
	for _, option := range line.Options {
		switch {
		case option.Value == nil:
		case option.Name == "-i":
			r.mention(*option.Value)
		case option.Role == flags.Input:
			sent |= r.read(*option.Value).Taint
		default:
			sent |= option.Value.Taint
		}
	}
	host := ""
	if len(line.Operands) > 0 && !line.Has("-o", "-J", "-F", "-x") {
		host = hostOf(line.Operands[0])
	}
	r.connect(host, sent)
	r.taint |= value.Downloaded
	if line.Has(c.runs...) {
		r.flag(action.Downloaded, r.name+" would let the other side drive a program")
	}
	if c.session && len(line.Operands) == 1 && r.Stdin == nil && !line.Has("-N", "-T", "-G", "-b") {
		r.interactive()
	}
}

func socat(r *run) {
	sent := r.input().Taint | r.taint
	for _, address := range r.args {
		kind, rest, _ := strings.Cut(address.Text, ":")
		rest, _, _ = strings.Cut(rest, ",")
		switch strings.ToLower(kind) {
		case "exec", "system", "shell":
			r.flag(action.Downloaded, "socat would let the other side drive a program")
		case "file", "open", "gopen", "unix", "unix-connect", "unix-client", "unix-sendto":
			sent |= r.mention(address.Derive(rest))
		default:
			sent |= r.mention(address)
		}
	}
	r.connect("", sent)
	r.taint |= value.Downloaded
}

func openssl(r *run) {
	sent := r.input().Taint
	if r.unlisted(); len(r.args) > 0 && r.args[0].Is("s_client") {
		r.connect("", sent)
		r.taint |= value.Downloaded
	}
}

// A dataClient talks to a database, which is on the network if a host is named.
type dataClient struct {
	flags      flags.Spec
	statements []string // flags that give it something to do
	inOperands bool     // its operands are the statement
}

var promptingClients = words("psql mysql mariadb mongo mongosh redis-cli valkey-cli")

func (c dataClient) apply(r *run) {
	line := c.flags.Parse(r.args)
	sent := r.input().Taint | value.TaintOf(line.Values(c.statements...))
	if host, named := line.Last("-h", "--host"); named && !strings.HasPrefix(host.Text, "/") {
		r.connect(hostOf(host), sent&value.Secret)
	}
	for _, arg := range r.args {
		if strings.Contains(arg.Start(), "://") && !strings.Contains(arg.Start(), " ") || arg.Taint.Has(value.Credential) && arg.Lead == "" {
			r.connect(hostOf(arg), sent&value.Secret)
		}
	}
	given := line.Has(c.statements...) || line.Has("--version", "--help", "-V") || c.inOperands && len(line.Operands) > 0
	if !given && r.Stdin == nil && slices.Contains(promptingClients, r.name) {
		r.interactive()
	}
	r.noteDataLoss()
}

var dataLoss = []string{"drop table", "drop schema", "drop database", "truncate ", "delete from", "flushall", "flushdb", "dropdatabase", ".drop(", "dropdb"}

// noteDataLoss flags a statement that plainly throws data away.
func (r *run) noteDataLoss() {
	for _, text := range append(slices.Clip(r.Args), r.input()) {
		statement := strings.ToLower(strings.Join(strings.Fields(text.Text), " "))
		if slices.ContainsFunc(dataLoss, func(phrase string) bool { return strings.Contains(statement, phrase) }) {
			r.flag(action.Destructive, r.name+" would throw data away")
			return
		}
	}
}
