package docs

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/russross/blackfriday/v2"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/council"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

func TestEveryExampleLoads(t *testing.T) {
	loaded := map[string]bool{}
	for name, page := range pages(t) {
		for _, block := range find(page, blackfriday.CodeBlock) {
			var err error
			language, text := string(block.Info), block.Literal
			switch language {
			case "yaml":
				err = loadYAML(t, text)
			case "cedar":
				_, err = policy.Compile([]policy.Source{{Layer: policy.Team, Path: "example.cedar", Text: string(text)}})
			case "markdown":
				_, err = rule.Parse([]rule.Source{{Path: ".writ/rules/example.md", Text: string(text)}})
			}
			if err != nil {
				t.Errorf("%s: %v\n%s", name, err, text)
			}
			loaded[language] = true
		}
	}
	if !loaded["yaml"] || !loaded["cedar"] || !loaded["markdown"] {
		t.Errorf("examples were found only in %v", loaded)
	}
}

// loadYAML tells a file's kind by a key that only that kind has.
func loadYAML(t *testing.T, text []byte) (err error) {
	has := func(keys string) bool { return regexp.MustCompile(`(?m)^(` + keys + `):`).Match(text) }
	file := filepath.Join(folderOfAnchors(t, text), "example.yaml")
	switch {
	case has("profile|approvals|seats"):
		_, err = config.Parse(file, text)
	case has("ports|publish|env_files|hosts"):
		_, err = config.ParseNeeds(file, text)
	case has("goal"):
		_, err = outcome.Parse(file, text)
	case has("claims"):
		_, err = council.ReadClaims(file, text)
	case has("roots"):
		_, err = draft.Registry(file, text)
	case has("holder"):
		_, err = draft.Mandate(file, text, nil)
	case has(`- \{command`):
		// These need the program: TestTheManualsRulesPassItsCases in test/writ runs them.
	default:
		err = errors.New("no parser is known for this kind of file")
	}
	return err
}

// folderOfAnchors writes each anchor that an example names, with made-up keys.
func folderOfAnchors(t *testing.T, text []byte) string {
	dir := t.TempDir()
	for _, name := range regexp.MustCompile(`\w+\.anchor`).FindAllString(string(text), -1) {
		key := func(size int) []byte { return bytes.Repeat([]byte(name), size)[:size] }
		anchor := format.NewAnchor(format.Root{Falcon: key(897), MLDSA: key(2592), SLHDSA: key(64)})
		if err := os.WriteFile(filepath.Join(dir, name), anchor.File(), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
