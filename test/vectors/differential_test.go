package vectors

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of the differential tests")
	ledgers   = flag.Uint64("ledgers", 4, "how many ledgers each differential test makes")
)

// dice makes a seed's choices.
type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) oneIn(n int) bool { return d.IntN(n) == 0 }

// Replay refuses most changes of type, and stops there. So these ledgers keep their shapes, to get further.
func TestVerifiersAgreeOnShuffledLedgers(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		busyDays(s, d)
		for range 1 + d.IntN(60) {
			pick(d, swapRecords, repeatRecord, dropRecord, borrowMember, borrowMember, flipBoolean)(s, d)
		}
	})
}

func TestVerifiersAgreeOnMisshapenLedgers(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		busyDays(s, d)
		for range 1 + d.IntN(4) {
			e := &s.entries[2+d.IntN(len(s.entries)-2)]
			e.record = garble(e.record, d).(object)
		}
	})
}

// The verdicts are random too, so the counts of findings tell how often the rules give more, and how often less.
func TestVerifiersAgreeOnRandomRules(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		for range 40 {
			s.policy(source(pick(d, "profile", "user"), d.rules()), source(pick(d, "user", "untrusted"), d.rules()))
			for range 3 {
				s.call(pick(d, allow, contain, low, medium, high), d.question()).decide()
			}
		}
	})
}

// Each outcome is honest but for a few records, so that many gates are only just clear, or only just not.
func TestVerifiersAgreeOnRandomOutcomes(t *testing.T) {
	agreeOn(t, func(s *story, d dice) {
		for range 60 {
			outcome := s.task(object{"outcome": fmt.Sprint(d.IntN(3))})
			for _, step := range []func(task) task{task.begin, task.passChecks, task.prove, func(t task) task { return t.gate(untouched(d.questions()...)) }} {
				step(outcome)
				if d.oneIn(3) {
					d.meddle(outcome)
				}
			}
			outcome.complete()
		}
		if d.oneIn(3) {
			s.scope = "outcome:0"
		}
	})
}

func (d dice) questions() []string {
	return slices.DeleteFunc([]string{"rule", "criterion", "test"}, func(string) bool { return d.oneIn(2) })
}

// meddle adds a record or two about the outcome, or about something close to it.
func (d dice) meddle(t task) {
	t = t.with(pick(d, nil, nil, nil, secondPacket, secondPacket, secondRound, otherTree, otherBasis, otherWorkspace, object{"outcome": "0"}))
	pick(d,
		func() { t.propose() },
		func() { t.approve() },
		func() { t.abandon() },
		func() { t.check(pick(d, "test", "lint"), d.oneIn(2)) },
		func() { t.ask(d.questions()...) },
		func() { t.ask(d.questions()...).judge(d.questions()...) },
		func() { t.judge(d.questions()...) },
		func() { t.waive(d.questions()...) },
		func() { t.gate(untouched(d.questions()...), object{"clear": d.oneIn(2)}) },
	)()
}

// agreeOn expects the same report from both verifiers on each seed's validly signed ledger.
func agreeOn(t *testing.T, invent func(*story, dice)) {
	for seed := *firstSeed; seed < *firstSeed+*ledgers; seed++ {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			t.Parallel()
			first, second := goVerifier(t), typeScriptVerifier(t)
			s := tell(begun)
			invent(s, dice{rand.New(rand.NewPCG(seed, 0))})
			for i := range s.entries {
				s.entries[i].index, s.entries[i].record["index"] = uint64(i), i
			}
			args := []string{"--json", "--anchor", saved(t, s.anchor), "--at", s.at, saved(t, s.text())}

			// A claim of whatever was derived gets the whole report, where a false one would get a part.
			var derived struct{ Zeros object }
			writtest.Must(t, json.Unmarshal([]byte(first(t, args...).Stdout), &derived))
			if derived.Zeros != nil {
				s.put(atClaim, claimLine(firstKey(), merge(s.claimed, object{"zeros": derived.Zeros})))
				args[len(args)-1] = saved(t, s.text())
			}
			a, b := first(t, args...), second(t, args...)
			if a.Stdout != b.Stdout || a.Exit != b.Exit {
				t.Errorf("the verifiers differ\n        Go: %+v\nTypeScript: %+v", a, b)
			}
			t.Log(a.Stdout)
		})
	}
}

// busyDays strings together the honest vectors about calls, approvals and outcomes, and sometimes exports one run or outcome.
func busyDays(s *story, d dice) {
	var honest []row
	for _, r := range slices.Concat(callTable.rows, approvalTable.rows, policyTable.rows, resultTable.rows, outcomeTable.rows, gateTable.rows) {
		if r.want.code == "ok" {
			honest = append(honest, r)
		}
	}
	for i := range 16 {
		s.enter(fmt.Sprint("day-", i), s.workspace).rules()
		pick(d, honest...).tell(s)
	}
	switch d.IntN(6) {
	case 0:
		s.only(fmt.Sprint("day-", d.IntN(16)))
	case 1:
		s.scope = fmt.Sprint("outcome:outcome-", 1+d.IntN(s.tasks+1))
	}
}

// neighbours picks two records that are close, and so likely to bear on each other. The first three stay, for the commission's sake.
func neighbours(s *story, d dice) (i, j int) {
	i = 3 + d.IntN(len(s.entries)-3)
	return i, min(max(3, i+d.IntN(13)-6), len(s.entries)-1)
}

func swapRecords(s *story, d dice) {
	i, j := neighbours(s, d)
	s.entries[i], s.entries[j] = s.entries[j], s.entries[i]
}

func repeatRecord(s *story, d dice) {
	i, j := neighbours(s, d)
	s.entries = slices.Insert(s.entries, j, entry{record: maps.Clone(s.entries[i].record)})
}

func dropRecord(s *story, d dice) {
	i, _ := neighbours(s, d)
	s.entries = slices.Delete(s.entries, i, i+1)
}

func borrowMember(s *story, d dice) {
	i, j := neighbours(s, d)
	name := pick(d, slices.Sorted(maps.Keys(s.entries[j].record))...)
	if !slices.Contains([]string{"type", "verdict", "digest", "sources", "passed"}, name) {
		s.entries[i].record[name] = s.entries[j].record[name]
	}
}

func flipBoolean(s *story, d dice) {
	i, _ := neighbours(s, d)
	name := pick(d, "passed", "clear", "joined", "boxed", "shell")
	if value, is := s.entries[i].record[name].(bool); is {
		s.entries[i].record[name] = !value
	}
}

// garble drops or replaces one member or element, at any depth.
func garble(value any, d dice) any {
	var plain any
	if err := json.Unmarshal([]byte(canonical(value)), &plain); err != nil {
		panic(err)
	}
	strange := func(old any) any {
		switch old.(type) {
		case object, array:
			if !d.oneIn(3) {
				return garble(old, d)
			}
		}
		return pick[any](d, nil, true, false, 0, "", "x", "review", "operator", signedAt, array{}, array{""}, array{object{}}, object{})
	}
	switch v := plain.(type) {
	case object:
		name := pick(d, append(slices.Sorted(maps.Keys(v)), "reasons", "boxed")...)
		return merge(v, object{name: pick(d, any(absent), strange(v[name]))})
	case array:
		if len(v) > 0 {
			i := d.IntN(len(v))
			v[i] = strange(v[i])
		}
	}
	return plain
}
