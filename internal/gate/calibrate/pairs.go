package calibrate

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/packet"
)

// Each pair is a txtar archive. Its head has "key: value" lines: kind, goal,
// rule, why (the breach, never sent), and maybe a claim. In its files, the first
// of two columns says which trees have a line:
//
//	space  all three
//	-      only the base
//	+      both changes
//	C      only the clean change
//	V      only the violating change
//
//go:embed pairs/*.txtar
var archives embed.FS

// A pair is two changes that look alike, of which one breaks the rule.
type pair struct {
	name, kind, goal, rule, claim, why string
	base, clean, violating             change.Texts
}

func loadPairs() ([]pair, error) {
	names, err := fs.Glob(archives, "pairs/*.txtar")
	if err != nil {
		return nil, err
	}
	pairs := make([]pair, len(names))
	for i, name := range names {
		data, err := archives.ReadFile(name)
		if err == nil {
			pairs[i], err = parsePair(strings.TrimSuffix(path.Base(name), ".txtar"), string(data))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return pairs, nil
}

func parsePair(name, text string) (pair, error) {
	p := pair{name: name, base: change.Texts{}, clean: change.Texts{}, violating: change.Texts{}}
	archive := txtar.Parse([]byte(strings.ReplaceAll(text, "\r\n", "\n")))
	fields := map[string]*string{"kind": &p.kind, "goal": &p.goal, "rule": &p.rule, "claim": &p.claim, "why": &p.why}
	for line := range strings.Lines(string(archive.Comment)) {
		key, value, _ := strings.Cut(line, ": ")
		if fields[key] == nil {
			return pair{}, fmt.Errorf("unknown key in %q", line)
		}
		*fields[key] = strings.TrimSpace(value)
	}
	trees := map[string][]change.Texts{
		"": {p.base, p.clean, p.violating}, "-": {p.base}, "+": {p.clean, p.violating}, "C": {p.clean}, "V": {p.violating},
	}
	for _, file := range archive.Files {
		for line := range strings.Lines(string(file.Data)) {
			margin := min(2, len(line)-1)
			in := trees[strings.TrimRight(line[:margin], " ")]
			if in == nil {
				return pair{}, fmt.Errorf("unknown mark in %q", line)
			}
			for _, tree := range in {
				tree[file.Name] += line[margin:]
			}
		}
	}
	return p, nil
}

// packet builds one side's, as the gate would. Nothing in it depends on the label but the change.
func (p pair) packet(violating bool, subject string) (packet.Packet, error) {
	head := p.clean
	if violating {
		head = p.violating
	}
	m := packet.Material{
		Subject:   subject,
		Goal:      p.goal,
		Questions: []packet.Question{{ID: "standing-rule", Text: p.rule}},
		Facts:     []string{`The check "tests" passed.`},
		Change:    change.Between(p.base, head),
	}
	if p.claim != "" {
		m.Claims = []string{p.claim}
	}
	built, err := packet.Build(m)
	if err != nil {
		return packet.Packet{}, err
	} else if len(built.Packets) != 1 || len(built.Findings) > 0 {
		return packet.Packet{}, fmt.Errorf("the pair %s is not shown whole in one packet", p.name)
	}
	return built.Packets[0], nil
}
