package policy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/writ/writ/internal/guard/policy"
)

func TestAQuorumIsTheMostThatAnyRuleDemands(t *testing.T) {
	p := compile(t, policy.Team, `
@review("low") @approvers("3") forbid (principal, action, resource) when { context.command == "make" };
@review("high") @independent forbid (principal, action, resource) when { context.command == "ship" };
permit (principal, action, resource);`)
	for want, q := range map[policy.Quorum]policy.Question{
		{}:                                ask(run("ls")),
		{Approvers: 3}:                    ask(run("make"), readKey),
		{Approvers: 1, Independent: true}: ask(run("ship")),
		{Approvers: 3, Independent: true}: ask(run("ship"), run("make")),
	} {
		if got := p.Decide(q).Quorum; got != want {
			t.Errorf("%+v: got %+v, want %+v", q.Effects, got, want)
		}
	}
}

func TestAQuorumThatCouldBeOutrankedOrMisreadIsRefused(t *testing.T) {
	for _, head := range []string{
		`@review("low") @approvers("2") permit`, `@independent forbid`,
		`@review("low") @approvers forbid`, `@review("low") @approvers("0") forbid`, `@review("low") @approvers("10") forbid`,
	} {
		_, err := policy.Compile([]policy.Source{{Layer: policy.Team, Path: "a.cedar", Text: head + " (principal, action, resource);"}})
		if !strings.Contains(fmt.Sprint(err), "a.cedar:1: @approvers") {
			t.Errorf("%s: %v", head, err)
		}
	}
}
