package weakening

import (
	"fmt"
	"slices"
	"strings"

	"github.com/writ/writ/internal/gate/weakening/command"
)

var unittestRunner = re(`-m\s*unittest\b|\bmanage\.py test\b`)

// compareCommands reports each definition that the checks reached in the base, and that now differs.
func (s *search) compareCommands(commands []string) {
	var named []command.Step
	for _, line := range commands {
		named = append(named, command.Steps(line, ".")...)
	}
	texts := slices.Clone(commands)
	steps, definitions := command.Reach(named, s.base.file)
	for i, step := range steps {
		old := definitions[i]
		texts = append(texts, old.Text)
		// What the base did not define is the work's to write.
		if old.Text == "" {
			continue
		}
		now := step.Define(s.head.file)
		if now.Text == old.Text {
			continue
		}
		// The waiver also covers whatever the new definition leads to.
		var state strings.Builder
		_, reached := command.Reach([]command.Step{step}, s.head.file)
		for _, d := range reached {
			fmt.Fprintf(&state, "%q%q", d.File, d.Text)
		}
		what, how := strings.TrimSpace(fmt.Sprintf("%s %s", step.Kind, step.Name)), "was rewritten"
		if now.Text == "" {
			how = "is gone"
		}
		s.report(Rewritten, now.File, now.Line, state.String(), "The checks run the %s, which %s.", what, how)
	}
	everything := strings.Join(texts, "\n")
	s.unittest = unittestRunner.MatchString(everything) && !strings.Contains(everything, "pytest")
}
