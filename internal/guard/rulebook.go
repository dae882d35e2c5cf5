package guard

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/saved"
	"github.com/writ/writ/verify/format"
)

const (
	maxRulesSize = 512 << 10 // for each layer
	maxCompiled  = 64
)

// RepositoryPolicy is the folder of a workspace's own rules.
func RepositoryPolicy(workspace string) string { return filepath.Join(workspace, ".writ", "policy") }

// Rules are the settings and the policy in force for one workspace.
type Rules struct {
	config.Config
	*policy.Policy
	Needs   config.Needs // none until the operator trusts them
	Charter *mandate.Charter

	trusted string // the digest of the repository's rules, if they are in force as trusted
}

// boxesAll reports whether what a rule allows still runs in the box. A stricter profile here does not take a team's out of it.
func (r Rules) boxesAll() bool {
	return r.Contains || r.Charter.Policy != nil && string(r.Charter.Policy.Profile) == config.Profiles[0]
}

// A rulebook remembers what it compiled. It still reads the files each time,
// which is as cheap as asking whether they changed, and cannot be fooled.
type rulebook struct {
	mu       sync.Mutex
	compiled map[string]compiled
}

type compiled struct {
	settings string
	layers   []policy.Source
	rules    Rules
}

// Rules returns the rules for a workspace, as the files are at this moment.
func (a *Assessor) Rules(workspace string) (Rules, error) {
	settings, err := config.Read(a.Dirs.ConfigFile())
	if err != nil {
		return Rules{}, err
	}
	user, err := readLayer(a.Dirs.Policy(), policy.User)
	if err != nil {
		return Rules{}, err
	}
	repository, trusted, err := a.repositoryLayer(workspace)
	if err != nil {
		return Rules{}, err
	}
	charter, err := a.Charter()
	if err != nil {
		return Rules{}, err
	}
	layers := slices.Concat(user, repository)

	a.book.mu.Lock()
	defer a.book.mu.Unlock()
	if c, ok := a.book.compiled[workspace]; ok && c.settings == string(settings) && slices.Equal(c.layers, layers) && c.rules.Charter.Policy == charter.Policy {
		c.rules.Charter = charter
		return c.rules, nil
	}
	rules, err := a.compile(settings, layers, charter.Policy)
	if err != nil {
		return Rules{}, err
	}
	rules.trusted, rules.Charter = trusted, charter
	if a.book.compiled == nil || len(a.book.compiled) > maxCompiled {
		a.book.compiled = map[string]compiled{}
	}
	a.book.compiled[workspace] = compiled{string(settings), layers, rules}
	return rules, nil
}

func (a *Assessor) compile(settings []byte, layers []policy.Source, team *format.TeamPolicy) (rules Rules, err error) {
	if rules.Config, err = config.Parse(a.Dirs.ConfigFile(), settings); err != nil {
		return rules, err
	}
	if a.Profile != "" {
		rules.Profile = a.Profile
	}
	needs := policy.Needs
	if team != nil {
		// How long a yes stands can only be shortened, too.
		limits, most := &rules.Approvals, config.Default().Approvals
		limits.Grant, limits.Run = min(limits.Grant, most.Grant), min(limits.Run, most.Run)
		if layers, needs = slices.Concat(mandate.Sources(team), layers), policy.TeamNeeds; string(team.Profile) != config.Profiles[0] {
			rules.Profile = string(team.Profile)
		}
	}
	builtin, err := policy.Builtin(rules.Profile)
	if err != nil {
		return rules, err
	}
	if rules.Needs, err = needsOf(layers, needs); err != nil {
		return rules, err
	}
	if rules.Policy, err = policy.Compile(slices.Concat(builtin, layers)); err != nil {
		return Rules{}, err
	}
	return rules, nil
}

func needsOf(sources []policy.Source, layer policy.Layer) (config.Needs, error) {
	for _, source := range sources {
		if source.Layer == layer {
			return config.ParseNeeds(source.Path, []byte(source.Text))
		}
	}
	return config.Needs{}, nil
}

// Lint returns the first error in what a repository offers.
func Lint(offered []policy.Source) error {
	_, needsErr := needsOf(offered, policy.Needs)
	_, rulesErr := policy.Compile(offered)
	return errors.Join(needsErr, rulesErr)
}

// Offered returns a workspace's own rules and needs, and the digest that an operator would trust.
func Offered(workspace string) (sources []policy.Source, digest string, err error) {
	if workspace == "" {
		return nil, "", nil
	}
	if sources, err = readLayer(RepositoryPolicy(workspace), policy.Repository); err != nil {
		return nil, "", err
	}
	budget := int64(maxRulesSize)
	if needs, err := readSource(filepath.Join(workspace, config.NeedsFile), policy.Needs, &budget); err == nil {
		sources = append(sources, needs)
	} else if !isAbsent(err) {
		return nil, "", err
	}
	if sources == nil {
		return nil, "", nil
	}
	digest, err = policy.Digest(sources)
	return sources, digest, err
}

func (a *Assessor) repositoryLayer(workspace string) (sources []policy.Source, trusted string, err error) {
	sources, digest, err := Offered(workspace)
	if err != nil || sources == nil {
		return nil, "", err
	}
	if a.State != nil {
		err := a.State.Row("SELECT digest FROM trust WHERE workspace = ?", workspace).Scan(&trusted)
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return nil, "", err
		}
	}
	if trusted == digest {
		return sources, trusted, nil
	}
	sources = slices.DeleteFunc(sources, func(s policy.Source) bool { return s.Layer == policy.Needs })
	for i := range sources {
		sources[i].Layer = policy.Untrusted
	}
	return sources, "", nil
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

func readLayer(dir string, layer policy.Layer) (sources []policy.Source, err error) {
	entries, err := os.ReadDir(dir)
	if isAbsent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	budget := int64(maxRulesSize)
	for _, entry := range entries {
		name, path := strings.ToLower(entry.Name()), filepath.Join(dir, entry.Name())
		// Editors keep locks and copies under names that start with a dot.
		if name[0] == '.' {
			continue
		}
		// Notepad adds this ending unseen. The signer of a team's rules is shown all that is left out.
		if strings.HasSuffix(name, ".cedar.txt") && layer != policy.Team {
			return nil, fmt.Errorf("%s would be ignored: take the .txt off its name, or move it away", path)
		} else if !strings.HasSuffix(name, ".cedar") {
			continue
		}
		source, err := readSource(path, layer, &budget)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

func readSource(path string, layer policy.Layer, budget *int64) (policy.Source, error) {
	// A repository's link could lead to a secret, which an error would then quote.
	stat := os.Lstat
	if layer == policy.User {
		stat = os.Stat
	}
	info, err := stat(path)
	if err != nil {
		return policy.Source{}, err
	}
	if !info.Mode().IsRegular() {
		return policy.Source{}, fmt.Errorf("%s: this must be a plain file", path)
	}
	if *budget -= info.Size(); *budget < 0 {
		return policy.Source{}, fmt.Errorf("%s: the files of this folder are over the limit of %d kB", path, maxRulesSize>>10)
	}
	text, err := saved.ReadFile(path)
	return policy.Source{Layer: layer, Path: path, Text: string(text)}, err
}
