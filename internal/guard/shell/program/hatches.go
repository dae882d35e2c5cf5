package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// hatches are the options through which a program runs a command of the
// caller's choice. A slash in a key stands for a space.
var hatches = byName(map[string][]string{
	"git/fetch git/pull git/fetch-pack":  words("--upload-pack --exec"),
	"git/ls-remote":                      words("-u --upload-pack --exec"),
	"git/clone":                          words("-u -c --upload-pack --config --template"),
	"git/init":                           words("--template"),
	"git/push git/archive git/send-pack": words("--receive-pack --exec"),
	"git/difftool":                       words("-x --extcmd"),
	"git/grep":                           words("-O --open-files-in-pager"),
	"git/send-email":                     words("--sendmail-cmd --to-cmd --cc-cmd --header-cmd"),
	"git/filter-branch":                  words("--setup --tree-filter --index-filter --env-filter --msg-filter --commit-filter"),

	"go":              words("-exec -toolexec -vettool --exec --toolexec --vettool"),
	"cargo":           words("--config"),
	"npm pnpm yarn":   words("--call --script-shell --node-options"),
	"npx":             words("-c --call --script-shell --node-options"),
	"make gmake":      words("-E --eval SHELL"),
	"just":            words("-c --command --shell"),
	"nodemon":         words("-x --exec"),
	"tar gtar bsdtar": words("-I --to-command --use-compress-program --checkpoint-action --rsh-command"),
	"rsync":           words("-e --rsh"),
	"rg":              words("--pre --hostname-bin"),
	"sort":            words("--compress-program"),
	"man":             words("-P --pager"),
	"bat batcat":      words("--pager"),
})

// followOptions follows the commands that options name. Each also gives an
// effect with no Command, so that no rule for the program's prefix covers it.
func (r *run) followOptions(name string, args []value.Value) {
	options := hatches[strings.ReplaceAll(name, " ", "/")]
	if options == nil || r.claim == onlyReads && !r.doubted {
		return
	}
	// What follows the command that a tool always runs belongs to that command.
	if t, ok := r.catalog[name].(tool); ok && t.always&runsRest != 0 {
		args = args[:min(len(args), len(args)-len(t.after(args, 0))+1)]
	}
	site := trace.Site{Source: r.Source}
	for i, arg := range args {
		if !arg.Known() && arg.MayBeFlag() && !strings.Contains(arg.Lead, "=") && arg.Form != value.Number {
			r.trace.Unknown(site, arg.String()+" could be an option that makes "+name+" run a command")
		}
		option, command, found := hatchIn(arg, options, strings.HasPrefix(name, "git "))
		if !found {
			continue
		}
		if command.Is("") && i+1 < len(args) {
			command = args[i+1]
		}
		r.trace.Unknown(site, option+" makes "+name+" run a command")
		// A shell named here is given work by the program, and is no prompt.
		out, in := r.out, r.Stdin
		r.Stdin = cmp.Or(in, value.Redirected(value.Value{}))
		r.suspect(command, Bash, nil)
		r.out, r.Stdin = out, in
	}
}

// minAbbreviation is the length from which git may take the start of an option for all of it.
const minAbbreviation = len("--ex")

// hatchIn returns the option that a word gives, and any value in the same word.
func hatchIn(word value.Value, options []string, abbreviates bool) (option string, rest value.Value, found bool) {
	name, _, _ := strings.Cut(word.Start(), "=")
	i := slices.IndexFunc(options, func(option string) bool {
		return name == option || abbreviates && len(name) >= minAbbreviation && strings.HasPrefix(option, name)
	})
	if i >= 0 {
		return options[i], word.From(len(name) + 1), true
	}
	if len(name) > 2 && name[0] == '-' && slices.Contains(options, name[:2]) {
		return name[:2], word.From(2), true
	}
	return "", value.Value{}, false
}
