package mandate

import (
	"errors"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// maxPolicy leaves room, in what a verifier reads, for a user's rules and a repository's.
const maxPolicy = 200 << 10

// Sources returns a team's policy, which may be nil, as a layer.
func Sources(p *format.TeamPolicy) (sources []policy.Source) {
	if p == nil {
		return nil
	}
	for _, s := range p.Sources {
		sources = append(sources, policy.Source{Layer: policy.Layer(s.Layer), Path: s.Path, Text: s.Text})
	}
	return sources
}

// CheckPolicy refuses a team's policy that would stop every machine.
func CheckPolicy(p *format.TeamPolicy) error {
	size, err := 0, config.CheckProfile(string(p.Profile))
	for _, s := range p.Sources {
		if size += len(s.Path) + len(s.Text); s.Layer == format.TeamNeedsLayer {
			_, needsErr := config.ParseNeeds(s.Path, []byte(s.Text))
			err = errors.Join(err, needsErr)
		}
	}
	if size > maxPolicy {
		return refuse("a team's policy is at most %d kB", maxPolicy>>10)
	}
	if _, rulesErr := policy.Compile(Sources(p)); err != nil || rulesErr != nil {
		return refuse("%v", errors.Join(err, rulesErr))
	}
	return nil
}
