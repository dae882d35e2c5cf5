package guard_test

import (
	"path/filepath"
	"testing"

	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/policy"
)

func TestAForbidHoldsForANameWithAccentsInEitherForm(t *testing.T) {
	f := newFixture(t)
	f.write(f.Dirs.ConfigFile(), "profile: standard\n")
	f.write(filepath.Join(f.Dirs.Policy(), "accents.cedar"), `
		forbid (principal, action == Action::"write", resource) when { resource.relative like "données/*" };
		forbid (principal, action == Action::"execute", resource) when { context.command like "make déployer*" };
		@review("high") forbid (principal, action == Action::"write", resource) when { resource.relative like "été/*" };`)
	for want, calls := range map[policy.Verdict][]guard.Call{
		policy.Deny: {
			f.edit("données/a", ""), f.edit("donne\u0301es/a", ""), f.shell("echo >donne\u0301es/a"),
			f.shell("make déployer"), f.shell("make de\u0301ployer"),
		},
		policy.Review: {f.edit("e\u0301té/a", "")},
		policy.Allow:  {f.edit("cafe\u0301/a", "")},
	} {
		for _, call := range calls {
			if r := f.decide(call); r.Verdict != want || want == policy.Allow && len(r.Effects) != 1 {
				t.Errorf("%+q gives %s for %+v, want %s", r.Summary, r.Verdict, r.Effects, want)
			}
		}
	}
}
