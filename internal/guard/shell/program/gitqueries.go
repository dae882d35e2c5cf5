package program

import (
	"strings"

	"github.com/writ/writ/internal/guard/shell/flags"
)

const (
	gitSummaryFlags = ` -s --no-patch --stat=? --numstat --shortstat --dirstat=? --summary --compact-summary --name-only --name-status --raw `
	gitPatchFlags   = ` -pu -U=? -W --patch --unified=? --function-context --word-diff=? --color-words=? --patch-with-stat --check --cc -c --binary `
	gitDiffFlags    = gitSummaryFlags + gitPatchFlags + ` -abwzR -BCM=? -SG=* --text --color=? --no-color --color-moved=? --abbrev=? --full-index
		--diff-filter= --diff-algorithm= --find-renames=? --find-copies=? --no-renames --histogram --minimal --patience --relative=?
		--ignore-all-space --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --ignore-cr-at-eol --ignore-submodules=?
		--no-ext-diff --no-textconv --no-prefix --src-prefix= --dst-prefix= --stat-width= --exit-code --quiet --pickaxe-all
		--pickaxe-regex --output=> `
	gitWalkFlags = ` -# -n= -iEFPg --max-count= --skip= --since= --after= --until= --before= --author=* --committer=* --grep=*
		--all-match --invert-grep --regexp-ignore-case --extended-regexp --fixed-strings --perl-regexp --all --branches=? --tags=?
		--remotes=? --merges --no-merges --max-parents=? --min-parents=? --first-parent --ancestry-path=? --full-history
		--simplify-by-decoration --left-right --left-only --right-only --cherry --cherry-pick --cherry-mark --boundary --not
		--no-walk=? --walk-reflogs --reverse --date-order --author-date-order --topo-order --parents --children --graph --oneline
		--pretty=? --format=? --date= --relative-date --abbrev-commit --no-abbrev-commit --no-abbrev --decorate=? --no-decorate
		--source --no-notes --use-mailmap `
	gitLogFlags = gitWalkFlags + gitDiffFlags + " -m -L= --follow "
	gitRefFlags = ` -i --ignore-case --contains=? --no-contains=? --merged=? --no-merged=? --points-at= --sort= --format= --color=? --no-color `
)

var gitQueries = byName(map[string]gitQuery{
	"status": {shows: with("-v", "--verbose"), flags: flags.List(`-bsvz -u=? --short --branch --long --verbose --porcelain=?
		--untracked-files=? --ignored=? --ignore-submodules=? --show-stash --ahead-behind --no-ahead-behind --renames --no-renames`)},

	"log whatchanged":                 {shows: withPatch, also: gitLog, flags: flags.List(gitLogFlags)},
	"show":                            {shows: unlessSummary, flags: flags.List(gitLogFlags)},
	"diff":                            {shows: unlessSummary, also: gitDiff, flags: flags.List(gitDiffFlags + "--cached --staged --merge-base --no-index")},
	"diff-tree diff-index diff-files": {shows: withPatch, flags: flags.List(gitDiffFlags + "-mrt --cached --no-commit-id --root")},
	"shortlog":                        {flags: flags.List(gitWalkFlags + "-nsec --numbered --summary --email")},
	"rev-list":                        {also: gitRevList, flags: flags.List(gitWalkFlags + "--count --objects")},
	"reflog":                          {verbs: []string{"", "show"}, shows: withPatch, flags: flags.List(gitLogFlags)},
	"stash":                           {verbs: words("list show"), shows: withPatch, flags: flags.List(gitLogFlags)},

	"blame": {shows: anyway, flags: flags.List(`-bcefhlnpstw -L= -CM=? --porcelain --line-porcelain --show-email --show-name
		--show-number --root --abbrev=? --date= --since= --ignore-rev=`)},
	"cat-file": {shows: without("-t", "-s", "-e"), flags: flags.List("-pest")},
	"grep": {shows: anyway, also: gitGrep, flags: flags.List(`-# -acEFGhHiIlLnopPqrvwWz -ABCm= -e=* -f=< --and --or --not --all-match
		--cached --no-index --untracked --break --heading --column --count --full-name --line-number --name-only --only-matching
		--files-with-matches --files-without-match --ignore-case --invert-match --word-regexp --extended-regexp --fixed-strings
		--perl-regexp --show-function --function-context --quiet --text --color=? --no-color --context= --after-context=
		--before-context= --max-count= --max-depth=`)},

	"ls-files": {also: gitListFiles, flags: flags.List(`-cdikmostuvz -x= --cached --deleted --ignored --modified --others --stage
		--unmerged --directory --eol --error-unmatch --exclude= --exclude-standard --full-name --deduplicate`)},
	"ls-tree":      {flags: flags.List("-dlrtz --long --name-only --name-status --full-name --full-tree --abbrev=?")},
	"check-ignore": {flags: flags.List("-nqv --non-matching --no-index --quiet --verbose")},
	"check-attr":   {flags: flags.List("-a --all --cached")},

	"rev-parse": {also: gitRevParse, flags: flags.List(`-q --quiet --verify --short=? --abbrev-ref=? --symbolic --symbolic-full-name
		--all --branches=? --tags=? --remotes=? --show-toplevel --show-prefix --show-cdup --git-dir --absolute-git-dir
		--git-common-dir --git-path= --is-inside-work-tree --is-inside-git-dir --is-bare-repository --is-shallow-repository`)},
	"merge-base":    {also: gitMergeBase, flags: flags.List("--is-ancestor --fork-point --octopus")},
	"describe":      {also: gitDescribe, flags: flags.List("--all --always --contains --exact-match --first-parent --long --tags --abbrev=? --dirty=? --match= --exclude=")},
	"name-rev":      {flags: flags.List("--name-only --tags --always")},
	"show-branch":   {flags: flags.List("-ar --all --remotes --current --list --more=?")},
	"cherry":        {flags: flags.List("-v")},
	"count-objects": {flags: flags.List("-vH --verbose --human-readable")},
	"show-ref":      {flags: flags.List("-dq -s=? --head --heads --branches --tags --verify --quiet --dereference --hash=? --abbrev=?")},
	"for-each-ref":  {flags: flags.List(gitRefFlags + "--count=")},
	"symbolic-ref":  {also: onlyOperand, flags: flags.List("-q --quiet --short")},
	"worktree":      {verbs: words("list"), flags: flags.List("-v --porcelain --verbose")},
	"remote":        {verbs: []string{"", "get-url"}, flags: flags.List("-v --verbose --all --push")},
	"config": {also: gitConfig, flags: flags.List(`-lz --get --get-all --get-regexp --list --local --global --bool --int
		--show-origin --show-scope --name-only`)},

	"branch": {also: gitBranch, lists: words("-l --list --contains --no-contains --merged --no-merged"), flags: flags.List(gitRefFlags + `-alrv --all --list
		--remotes --verbose --show-current --abbrev=? --no-abbrev --column=? --no-column`)},
	"tag": {lists: words("-l --list -n --contains --no-contains --merged --no-merged --points-at"), flags: flags.List(gitRefFlags + "-l -n=? --list --column=?")},
})

var (
	gitSummaries = words("-s --no-patch --stat --numstat --shortstat --dirstat --summary --compact-summary --name-only --name-status --raw --quiet")
	gitPatches   = words("-p -u -U -W -L -c --cc --patch --unified --function-context --word-diff --color-words --patch-with-stat --check --binary")
)

func anyway(*flags.Line) bool { return true }

func with(names ...string) func(*flags.Line) bool {
	return func(line *flags.Line) bool { return line.Has(names...) }
}

func without(names ...string) func(*flags.Line) bool {
	return func(line *flags.Line) bool { return !line.Has(names...) }
}

func withPatch(line *flags.Line) bool { return line.Has(gitPatches...) }

// unlessSummary suits subcommands that print a file given by hash or as REV:PATH whatever their flags are.
func unlessSummary(line *flags.Line) bool {
	for _, operand := range line.Operands {
		if !operand.Known() || strings.Contains(operand.Text, ":") || len(strings.TrimLeft(operand.Text, "0123456789abcdefABCDEF"))+4 <= len(operand.Text) {
			return true
		}
	}
	return withPatch(line) || !line.Has(gitSummaries...)
}

func onlyOperand(r *run, line *flags.Line) {
	if len(line.Operands) != 1 || line.Operands[0].Splits {
		r.doubt("with a second operand, " + r.name + " changes something")
	}
}
