package rule

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"github.com/writ/writ/internal/config"
)

// Parse reads rules. Its errors name the file and the line.
func Parse(sources []Source) ([]Rule, error) {
	if len(sources) > MaxRules {
		return nil, errTooMany
	}
	var rules []Rule
	taken := map[string]string{}
	for _, s := range sources {
		r, err := parse(s)
		if err != nil {
			return nil, err
		}
		// Some file systems would hold only one of the two.
		id := strings.ToLower(r.ID)
		if other, ok := taken[id]; ok {
			return nil, fmt.Errorf("%s:1: %s has the same name", s.Path, other)
		}
		taken[id] = s.Path
		rules = append(rules, r)
	}
	return rules, nil
}

var (
	opening  = regexp.MustCompile(`\A\s*---[ \t]*(?:\n|\z)`)
	closing  = regexp.MustCompile(`(?m)^---[ \t]*$`)
	heading  = regexp.MustCompile(`(?m)^#{1,6}[ \t]+(\S.*)$`)
	strayKey = regexp.MustCompile(`(?m)^(?:paths|except|forbid|require|imports|binds|command):`)
)

func parse(s Source) (Rule, error) {
	prose, err := s.text()
	if err != nil {
		return Rule{}, err
	}
	var front frontMatter
	if open := opening.FindString(prose); open != "" {
		rest := prose[len(open):]
		end := closing.FindStringIndex(rest)
		if end == nil {
			return Rule{}, fmt.Errorf("%s:1: the front matter has no closing ---", s.Path)
		}
		// Blank lines stand in for the opening, so that YAML's line numbers are the file's.
		padded := strings.Repeat("\n", strings.Count(open, "\n")) + rest[:end[0]]
		if err := config.Decode(s.Path, []byte(padded), &front); err != nil {
			return Rule{}, err
		}
		prose = rest[end[1]:]
	} else if at := strayKey.FindStringIndex(prose); at != nil {
		return Rule{}, fmt.Errorf("%s:%d: this would be prose, and check nothing: front matter starts the file, between two lines of ---",
			s.Path, 1+strings.Count(prose[:at[0]], "\n"))
	}
	r := Rule{ID: strings.TrimSuffix(path.Base(s.Path), ".md"), Path: s.Path, Prose: strings.TrimSpace(prose)}
	if match := heading.FindStringSubmatch(r.Prose); match != nil {
		r.Title = strings.TrimSpace(match[1])
	}
	r.Title = cmp.Or(r.Title, r.ID)
	return front.fill(r)
}
