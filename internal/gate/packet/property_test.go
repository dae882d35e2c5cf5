package packet_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/packet"
)

var numbered = regexp.MustCompile(`(?m)^(\d+) ([-+=>])\| (.*)$`)

// randomChange has no line twice, so a line is changed if only one side has it.
func randomChange(r *rand.Rand) (base, head change.Texts) {
	base, head = change.Texts{}, change.Texts{}
	for f := range 1 + r.IntN(6) {
		name, rarity := fmt.Sprintf("dir%d/f%d", f%2, f), 2+r.IntN(3)*r.IntN(100)
		var before, after strings.Builder
		for i := range r.IntN(1200) {
			line := fmt.Sprintf("%d.%d %s\n", f, i, strings.Repeat("é", r.IntN(100)+3000*(r.IntN(200)/199)))
			roll := r.IntN(rarity)
			if roll != 0 {
				before.WriteString(line)
			}
			if roll != 1 {
				after.WriteString(line)
			}
		}
		base[name], head[name] = before.String(), after.String()
		if r.IntN(5) == 0 {
			delete([]change.Texts{base, head}[r.IntN(2)], name)
		}
	}
	return base, head
}

func TestEveryChangedLineIsAskedAbout(t *testing.T) {
	narrow := packet.Question{ID: "narrow", Text: "x", Paths: []string{"dir1/**"}}
	split := 0
	for seed := range uint64(12) {
		base, head := randomChange(rand.New(rand.NewPCG(seed, 1)))
		built := build(t, material(base, head, rule, narrow, criterion))
		if len(built.Packets) > 2 {
			split++
		}
		shown := map[string]bool{}
		for _, p := range built.Packets {
			rows := numbered.FindAllStringSubmatch(p.Text, -1)
			if len(p.Text) > packet.MaxText {
				t.Errorf("seed %d: %d bytes", seed, len(p.Text))
			}
			for _, f := range p.Files {
				sides := map[bool][]string{true: strings.Split(base[f.File], "\n"), false: strings.Split(head[f.File], "\n")}
				for _, a := range f.Lines {
					line := sides[a.Kind == packet.Removed][a.Line-1]
					if !strings.Contains(line, rows[0][3]) {
						t.Fatalf("seed %d: number %s shows %.20q and cites %.20q", seed, rows[0][1], rows[0][3], line)
					}
					for _, id := range p.Questions {
						shown[id+string(a.Kind)+line] = true
					}
					rows = rows[1:]
				}
			}
		}
		for kind, trees := range map[string][2]change.Texts{"added": {head, base}, "removed": {base, head}} {
			for name, text := range trees[0] {
				other := map[string]bool{"": true}
				for line := range strings.SplitSeq(trees[1][name], "\n") {
					other[line] = true
				}
				for line := range strings.SplitSeq(text, "\n") {
					missed := !shown[rule.ID+kind+line] || name[3] == '1' && !shown[narrow.ID+kind+line] ||
						len(built.Findings) == 0 && !shown[criterion.ID+kind+line]
					if !other[line] && missed {
						t.Fatalf("seed %d: %s line %.20q is not asked about", seed, kind, line)
					}
				}
			}
		}
	}
	if split < 3 {
		t.Errorf("only %d changes were split", split)
	}
}

func TestHugeMaterialIsBounded(t *testing.T) {
	head := change.Texts{}
	for i := range 400 {
		head[fmt.Sprintf("%s/%d", strings.Repeat("deep/", 30), i)] = filler("x", 15)
	}
	questions := []packet.Question{criterion}
	for i := range 40 {
		questions = append(questions, packet.Question{ID: fmt.Sprint("rule", i), Text: filler("rule", 10)})
	}
	m := material(nil, head, questions...)
	m.Goal, m.Claims, m.Facts = filler("goal", 100), []string{filler("claim", 100)}, slices.Repeat([]string{filler("fact", 1)}, 100)
	built := build(t, m)
	asked := map[string]bool{}
	for _, p := range built.Packets {
		if len(p.Text) > packet.MaxText || strings.Count(p.Text, "left out for lack of room") != 4 {
			t.Errorf("a packet has %d bytes, or does not say what it leaves out", len(p.Text))
		}
		for _, id := range p.Questions {
			asked[id] = true
		}
	}
	if len(built.Packets) != packet.MaxPackets || len(asked) != len(questions) {
		t.Errorf("%d packets ask %d questions", len(built.Packets), len(asked))
	}
	if f := built.Findings; len(f) != 2 || f[0].Rule != criterion.ID || f[1].Rule != packet.NotReviewed {
		t.Errorf("%+v", f)
	}
}
