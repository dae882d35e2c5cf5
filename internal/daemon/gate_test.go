package daemon

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

// Contained code can speak to its channel without the writ command, and so past that command's own refusal.
func TestABoxsChannelRefusesEachOfTheOperatorsOperations(t *testing.T) {
	var open []string
	for name, h := range handlers {
		if h.audience == anyone {
			open = append(open, name)
			continue
		}
		var answer bytes.Buffer
		new(server).operate(t.Context(), &answer, func() {}, name, []byte(`{"Operator":true}`), caller{workspace: "/project"})
		if !strings.Contains(answer.String(), "only the operator") {
			t.Errorf("%s gives %s", name, &answer)
		}
	}
	if slices.Sort(open); strings.Join(open, " ") != "gate matrix/show outcome/list outcome/open outcome/show" {
		t.Errorf("anyone may ask for %v", open)
	}
}
