package guard

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/evidence/redact"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/git"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/verify/format"
)

// maxText is how much of a command or a path is recorded. The action hash covers the rest.
const maxText = 4 << 10

// An Assessor gives verdicts. It changes nothing, and is safe for concurrent use.
type Assessor struct {
	Dirs    home.Dirs
	Now     func() time.Time
	Profile string       // replaces the configured one, if set
	State   ledger.State // says which repositories are trusted, and which hosts are open; nil for none

	// Guarded lists the programs and settings, outside Writ's own folders, on
	// which the hooks of an agent with this home and environment depend.
	Guarded func(home string, env map[string]string) []string

	// CheckBox reports why the box cannot be used here. If it is nil there is no box.
	CheckBox func() error

	// Scope returns what the approved outcome of a workspace may change, or nil if it has none.
	Scope func(workspace string) (*action.Scope, error)

	charter   atomic.Pointer[mandate.Charter]
	reloading sync.Mutex

	book  rulebook
	once  sync.Once
	git   git.Inspector
	home  string
	state string
}

// A Proposal is an action and the setting in which an agent proposes it.
type Proposal struct {
	action.Action
	Workspace string
	Env       map[string]string

	inputDigest string // stands for Input, if set
}

// An Assessment is a verdict and all that led to it. Its effects hold no secret.
type Assessment struct {
	policy.Question
	policy.Decision
	Rules Rules // without a Policy if that is broken

	scene    *action.Scene
	analysis action.Analysis
	secrets  redact.Secrets
	failed   bool
	mandate  format.Hash // the agent's, where the tenant uses them

	inputDigest string // once it is bound
}

// WorkspaceOf returns the workspace of a run that begins in dir: its git work
// tree, or else dir. A home folder, or one above it, is no workspace.
func (a *Assessor) WorkspaceOf(dir string) string {
	a.prepare()
	if !filepath.IsAbs(dir) {
		return ""
	}
	dir = action.OnDisk(dir)
	if root, ok := git.TopLevel(dir); ok && !fspath.Within(root, a.home) {
		return root
	}
	if fspath.Within(dir, a.home) {
		return ""
	}
	return dir
}

func (a *Assessor) prepare() {
	a.once.Do(func() {
		a.git.IsSecret = action.SecretPath
		a.home, a.state = action.OnDisk(a.Dirs.User), action.OnDisk(a.Dirs.State)
	})
}

// Assess decides a proposal. Whatever goes wrong is a denial that says so.
func (a *Assessor) Assess(p Proposal) Assessment {
	result := a.assessByPolicy(p)
	a.authorize(&result)
	return result
}

func (a *Assessor) assessByPolicy(p Proposal) Assessment {
	result := Assessment{Question: policy.Question{Agent: p.Agent, Tool: p.Tool, Workspace: p.Workspace}}
	var err error
	if result.Rules, err = a.Rules(p.Workspace); err != nil {
		result.refuse("broken-policy", fmt.Errorf("nothing runs until this is fixed: %w", err))
		return result
	}
	if err := fspath.CheckEncoding(p.Workspace); err != nil {
		result.refuse("unreadable-action", err)
		return result
	}
	result.scene = a.scene(p, result.Rules)
	if result.analysis, err = safely(result.scene, p.Action); err != nil {
		result.refuse("unreadable-action", err)
		return result
	}
	_, result.Shell = p.Op.(action.Shell)
	result.Boxed = result.Shell && p.Workspace != "" && !slices.ContainsFunc(result.analysis.Effects, needsHost) && a.hasBox()
	if result.Boxed && result.Rules.Contains {
		a.markReachable(&result)
	}
	if err := a.markOutOfScope(&result); err != nil {
		result.refuse("unreadable-action", err)
		return result
	}
	result.hideSecrets(p.Action)
	result.addComposed()
	result.Decision = result.Rules.Decide(result.Question)
	if result.Draw, err = result.Rules.Charter.ReadDraw(p.Action, result.analysis); err != nil && result.Verdict != policy.Deny {
		result.Decision = policy.Refusal(mandate.UnreadableAmount, err)
	}
	return result
}

func (a *Assessor) hasBox() bool { return a.CheckBox != nil && a.CheckBox() == nil }

func needsHost(e action.Effect) bool { return e.Has(action.Privileged) || e.Has(action.Unboxed) }

// Unreadable is the assessment of a payload that could not be read as a call at all.
func Unreadable(agent string, cause error) Assessment {
	result := Assessment{Question: policy.Question{Agent: agent}}
	result.refuse("unreadable-call", cause)
	return result
}

// Judged reports whether policy gave the verdict, and not a failure on the way to it.
func (r *Assessment) Judged() bool { return !r.failed }

func (r *Assessment) refuse(rule string, cause error) {
	r.failed = true
	r.Decision = policy.Refusal(rule, errors.New(redact.Text(cause.Error(), maxText)))
}

func safely(scene *action.Scene, a action.Action) (analysis action.Analysis, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("the analysis crashed, which is a fault in Writ: %v", fault)
		}
	}()
	return analyze(scene, a)
}

func (a *Assessor) scene(p Proposal, rules Rules) *action.Scene {
	a.prepare()
	scene := &action.Scene{
		Workspace: p.Workspace,
		Home:      a.home,
		Private:   []string{a.state},
		Guarded:   []string{a.Dirs.Config, a.Dirs.ConfigFile(), a.Dirs.Policy()},
		Env:       p.Env,
		Files:     action.Disk{},
		Git:       &a.git,
	}
	for _, source := range rules.Sources {
		if source.Layer == policy.User {
			scene.Guarded = append(scene.Guarded, source.Path)
		}
	}
	if a.Guarded != nil {
		scene.Guarded = append(scene.Guarded, a.Guarded(cmp.Or(p.Env["HOME"], a.Dirs.User), p.Env)...)
	}
	return scene
}

// hideSecrets makes the effects that policy sees the ones that will be recorded.
func (r *Assessment) hideSecrets(a action.Action) {
	texts := []string{summarize(a, r.analysis.Contents, nil)}
	for _, e := range r.analysis.Effects {
		texts = append(texts, e.Target, e.Command, e.Source, e.Note)
	}
	r.secrets = redact.Find(maxText, texts...)
	r.Tool = r.secrets.Hide(r.Tool, maxText)
	r.Effects = slices.Clone(r.analysis.Effects)
	for i := range r.Effects {
		e := &r.Effects[i]
		for _, text := range []*string{&e.Target, &e.Command, &e.Source, &e.Note} {
			*text = r.secrets.Hide(*text, maxText)
		}
	}
}
