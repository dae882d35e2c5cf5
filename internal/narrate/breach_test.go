package narrate_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/writ/writ/internal/narrate"
)

func TestEachFindingOfTheSpecificationHasItsWords(t *testing.T) {
	specification, err := os.ReadFile("../../docs/replay.md")
	table, _, _ := strings.Cut(string(specification), "## Records")
	findings := regexp.MustCompile("`([a-z]+(?:-[a-z]+)+)`").FindAllStringSubmatch(table, -1)
	if len(findings) == 0 {
		t.Fatal("no findings were read:", err)
	}
	for _, finding := range findings {
		if narrate.Breach(finding[1]) == finding[1] {
			t.Errorf("%s is not explained", finding[1])
		}
	}
}
