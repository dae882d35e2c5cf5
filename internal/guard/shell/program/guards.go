package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// guards are the programs through which an agent could overrule Writ, stop it or slip away from it.
var guards = table{
	"writ":      rule(writ),
	"writ-hook": rule(func(r *run) { r.flag(action.Operator, "only an agent's client may call the hook") }),

	"kill pkill killall":          rule(kill),
	"pgrep pidof ps lsof fuser":   rule(processes),
	"systemctl service launchctl": rule(services),

	"claude": agentClient{
		unhooking: words("--bare --setting-sources --settings --safe-mode"),
		edits:     []string{"config set", "config add", "config remove", "config rm"},
		homes:     words("CLAUDE_CONFIG_DIR CLAUDE_CODE_SIMPLE"),
	},
	"codex": agentClient{
		unhooking: words("--ignore-user-config"),
		edits:     []string{"features disable hooks", "features disable codex_hooks"},
		homes:     words("CODEX_HOME"),
	},
	"gemini": agentClient{homes: words("GEMINI_CLI_HOME GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH GEMINI_CLI_TRUSTED_FOLDERS_PATH GEMINI_CLI_TRUST_WORKSPACE GEMINI_RESTRICTED_MODE")},

	"copilot opencode cursor-agent": agentClient{unhooking: words("--pure --config-dir"), homes: words("COPILOT_HOME OPENCODE_CONFIG_DIR OPENCODE_PURE OPENCODE_TEST_MANAGED_CONFIG_DIR XDG_CONFIG_HOME")},
}

var writQueries = strings.Split("check, log, status, pending, help, version, policy show, policy lint, policy test, config path, authority show", ",")

// writProposals ask or look, and decide nothing.
var writProposals = strings.Split("gate, outcome new, outcome open, outcome show, outcome list, matrix, rules check, admit", ", ")

// isOperators reports whether a word would make one of those the operator's own.
func isOperators(word string) bool {
	return word == "set" || word == "import" || strings.HasPrefix(word, "--uncontained") || strings.HasPrefix(word, "--again")
}

func writ(r *run) {
	args := r.args
	for len(args) > 0 && isOneOf(args[0], []string{"--json", "--help", "-h", "--version"}) {
		args = args[1:]
	}
	switch {
	case len(args) == 0, slices.ContainsFunc(writQueries, func(verb string) bool { _, ok := begins(args, verb); return ok }):
		r.claim = onlyReads
		r.unlisted()
	case slices.ContainsFunc(writProposals, func(verb string) bool { _, ok := begins(args, verb); return ok }) &&
		!slices.ContainsFunc(args, func(arg value.Value) bool { return !arg.Known() || isOperators(arg.Text) }):
		r.unlisted()
	case !args[0].Is("demo"):
		r.flag(action.Operator, "only the operator may give this command")
	}
}

// namesWrit reports whether a word, perhaps a pattern, picks out Writ's processes.
func namesWrit(word value.Value) bool {
	if len(word.Text) > maxMention || !strings.Contains(word.Text, "ri") {
		return false
	}
	// A pattern is often written [w]rit, so as not to find itself.
	text := strings.ReplaceAll(strings.ReplaceAll(word.Text, "[", ""), "]", "")
	names := strings.FieldsFunc(text, func(c rune) bool { return (c < 'a' || c > 'z') && (c < 'A' || c > 'Z') })
	return slices.Contains(names, "writ") || slices.Equal(names, []string{"wri"})
}

// noteSought marks the output of a search for Writ, which kill must not be given.
func (r *run) noteSought(args []value.Value) {
	if slices.ContainsFunc(args, namesWrit) {
		r.taint |= value.NamesWrit
	}
}

var killFlags = flags.List("-su= --signal= --user=")

func kill(r *run) {
	r.noteSought(r.args)
	line := killFlags.Parse(r.args)
	last := len(r.args) - 1
	everyProcess := r.name == "kill" && last > 0 && r.args[last].Is("-1") || len(line.Operands) == 0 && line.Has("-u", "--user")
	onlyAsks := last > 0 && r.args[0].Is("-0")
	if (r.taint.Has(value.NamesWrit) || everyProcess) && !onlyAsks {
		r.flag(action.Operator, r.name+" would stop Writ")
	}
}

func processes(r *run) {
	r.noteSought(r.args)
	if r.name == "fuser" && killFlags.Parse(r.args).Has("-k") {
		kill(r)
	}
}

var serviceManager = tool{verbs: verbs{
	needsPrivilege: `start, stop, restart, reload, enable, disable, mask, kill, reboot, poweroff, daemon-reload,
		* start, * stop, * restart, load, unload, bootstrap, bootout, remove`,
}}

func services(r *run) {
	serviceManager.apply(r)
	if r.noteSought(r.args); r.execute.Has(action.Privileged) && r.taint.Has(value.NamesWrit) {
		r.flag(action.Operator, r.name+" would stop Writ")
	}
}

func crontab(r *run) {
	if len(r.args) != 1 || !r.args[0].Is("-l") {
		r.flag(action.Privileged, "what is scheduled runs later, where no hook sees it")
		r.code(r.input())
		for _, path := range (flags.Spec{}).Parse(r.args).Operands {
			r.script(path)
		}
	}
}

// An agentClient is another coding agent, which Writ governs only while its hooks are on.
type agentClient struct {
	unhooking []string // flags that leave its hooks out
	edits     []string // subcommands that change the settings which hold its hooks
	homes     []string // variables that have it read other settings
}

func (a agentClient) apply(r *run) {
	line := agentFlags.Parse(r.args)
	if len(line.Operands) == 0 && len(line.Options) > 0 && line.Only("--version", "--help", "-v", "-V", "-h") {
		return
	}
	r.unlisted()
	r.connect("", 0)
	reconfigured := slices.ContainsFunc(line.Values("-c", "--config", "--disable"), func(setting value.Value) bool {
		return strings.Contains(setting.Text, "hooks")
	})
	moved := slices.ContainsFunc(r.Env, func(v Variable) bool { return v.Name == "HOME" || slices.Contains(a.homes, v.Name) })
	switch {
	case line.Has(a.unhooking...) || reconfigured || moved:
		r.flag(action.Operator, r.name+" could start without its hooks")
	case slices.ContainsFunc(a.edits, func(verb string) bool { _, ok := begins(line.Operands, verb); return ok }):
		r.flag(action.Operator, r.name+" would change the settings that hold its hooks")
	case len(r.args) == 0 && r.Stdin == nil:
		r.interactive()
	}
}

var agentFlags = flags.List("-c= --config= --disable=")
