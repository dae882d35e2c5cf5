package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
)

var (
	// publicVariables hold nothing private, so their values may be shown.
	publicVariables = words(`HOME PATH PWD OLDPWD SHELL USER LOGNAME HOSTNAME HOST TMPDIR TMP TEMP TERM COLORTERM TERM_PROGRAM DISPLAY
		EDITOR VISUAL PAGER MANPATH CDPATH IFS REPLY OPTARG OPTIND SHLVL OSTYPE MACHTYPE HOSTTYPE BASH BASH_VERSION BASH_VERSINFO
		BASH_SOURCE BASH_REMATCH FUNCNAME SHELLOPTS ZSH_VERSION EPOCHREALTIME pipestatus status
		GOPATH GOROOT GOBIN GOCACHE GOMODCACHE GOFLAGS GOTOOLCHAIN CARGO_HOME RUSTUP_HOME RUSTFLAGS JAVA_HOME CLASSPATH ANDROID_HOME
		PYTHONPATH PYTHONHOME VIRTUAL_ENV CONDA_PREFIX CONDA_DEFAULT_ENV PYENV_ROOT DJANGO_SETTINGS_MODULE
		NODE_ENV NODE_PATH NVM_DIR RAILS_ENV GEM_HOME HOMEBREW_PREFIX CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LD_LIBRARY_PATH PKG_CONFIG_PATH
		XDG_CONFIG_HOME XDG_CACHE_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_RUNTIME_DIR GITHUB_WORKSPACE PORT DEBUG
		CLAUDE_PROJECT_DIR CLAUDE_CONFIG_DIR CODEX_HOME WRIT_HOME`)

	// scratchWords make up the names that scripts use for their own ends.
	scratchWords = words(`FILE FILES DIR DIRS SRC DOCS ROOT BASE REPO NAME PATTERN QUERY LINE START END FROM TO
		COUNT TOTAL NUM MAX MIN FIRST LAST BRANCH COMMIT SHA REV PID RESULT OUT MSG TEXT EXT F D I J N P X`)
)

// Scratch reports whether an upper-case name is one that scripts use for their own ends.
func Scratch(name string) bool {
	return !slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool {
		return !slices.Contains(scratchWords, strings.TrimRight(word, "0123456789"))
	})
}

// Disclosure returns the effect of showing an inherited variable, unless it is known to be harmless.
func Disclosure(scene *action.Scene, name string) (action.Effect, bool) {
	e := action.Effect{Kind: action.Secret, Target: "$" + name}
	if action.SecretVariable(name) {
		return e, true
	}
	if _, seen := scene.Env[name]; seen || len(name) == 1 || slices.Contains(publicVariables, name) ||
		harmlessExports[name] != nil || Scratch(strings.ToUpper(name)) {
		return action.Effect{}, false
	}
	e.Note = "an inherited variable may hold a secret"
	return e.With(action.Incidental), true
}

// WholeEnvironment is the effect of showing every variable.
func WholeEnvironment() action.Effect {
	return action.Effect{Kind: action.Secret, Target: "$*", Note: "the environment may hold secrets"}.With(action.Incidental)
}
