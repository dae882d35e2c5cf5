// Package counciltest plays models that sit on a council, for [modeltest] to serve. It imports no SDK.
package counciltest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/writ/writ/internal/council/sitting"
	"github.com/writ/writ/internal/host/model/modeltest"
)

// A Model takes each line of an answer for a claim, and supports those that it knows no better than.
type Model struct {
	Answer string
	Knows  map[string]string // corrections, by the claim that each refutes
	Same   [][2]string       // claims that it takes for duplicates
	Clash  [][2]string       // and for conflicts
	// Twist, if set, may change what it does with a call.
	Twist func(Call, *modeltest.Scripted)

	mu    sync.Mutex
	calls []Call
}

// A Call is one prompt, as the model understood it.
type Call struct {
	modeltest.Received
	Stage    sitting.Stage
	Material Material
}

// Material is what any stage shows a model.
type Material struct {
	Answer, Claim string
	Answers       []struct{ Letter, Answer string }
	Claims        []struct {
		Number    int
		ID, Claim string
		Verdict   sitting.Verdict
		Checks    []struct{ Correction string }
	}
	Objections []sitting.Statement
}

var duties = map[string]sitting.Stage{
	"Answer the question": sitting.Answering, "Others have answered": sitting.Critiquing, "List the checkable": sitting.Extracting,
	"The material lists": sitting.Merging, "Check the one": sitting.Checking, "Write the final": sitting.Synthesizing,
}

// Calls returns those of a stage so far or, with no stage, all.
func (m *Model) Calls(stage sitting.Stage) []Call {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.calls), func(c Call) bool { return stage != "" && c.Stage != stage })
}

// Script is for [modeltest.Serve].
func (m *Model) Script(received modeltest.Received) modeltest.Scripted {
	call := Call{Received: received}
	for start, stage := range duties {
		if strings.HasPrefix(received.System, start) {
			call.Stage = stage
		}
	}
	if at := strings.LastIndex(received.User, "\n# Material\n"); at >= 0 {
		_ = json.Unmarshal([]byte(received.User[at+len("\n# Material\n"):]), &call.Material)
	}
	m.mu.Lock()
	m.calls = append(m.calls, call)
	m.mu.Unlock()
	scripted := modeltest.Scripted{Text: m.Answer}
	if call.Stage != sitting.Answering {
		scripted.Text = JSON(m.reply(call))
	}
	if m.Twist != nil {
		m.Twist(call, &scripted)
	}
	return scripted
}

// Object is a reply, or a part of one.
type Object = map[string]any

// JSON spells a reply.
func JSON(reply any) string {
	data, _ := json.Marshal(reply)
	return string(data)
}

func (m *Model) reply(call Call) Object {
	switch material := call.Material; call.Stage {
	case sitting.Critiquing:
		return critique(material)
	case sitting.Extracting:
		return Object{"claims": strings.Split(material.Answer, "\n")}
	case sitting.Merging:
		return m.merge(material)
	case sitting.Checking:
		if correction, wrong := m.Knows[material.Claim]; wrong {
			return Object{"explanation": "I worked it out, and it differs.", "verdict": sitting.Refuted, "correction": correction}
		}
		return Object{"explanation": "I worked it out, and it agrees.", "verdict": sitting.Supported, "correction": ""}
	default:
		return synthesize(material)
	}
}

// critique favours the longest answer.
func critique(material Material) Object {
	var reviews []Object
	var ranking []string
	answers := slices.Clone(material.Answers)
	slices.SortStableFunc(answers, func(a, b struct{ Letter, Answer string }) int { return len(b.Answer) - len(a.Answer) })
	for i, a := range answers {
		reviews = append(reviews, Object{"answer": a.Letter, "critique": fmt.Sprintf("It has %d bytes.", len(a.Answer)), "rating": max(5-i, 1)})
		ranking = append(ranking, a.Letter)
	}
	return Object{"reviews": reviews, "ranking": ranking}
}

func (m *Model) merge(material Material) Object {
	number := map[string]int{}
	for _, c := range material.Claims {
		number[c.Claim] = c.Number
	}
	same, conflicts := []Object{}, []Object{}
	for _, pair := range m.Same {
		same = append(same, Object{"claims": []int{number[pair[0]], number[pair[1]]}})
	}
	for _, pair := range m.Clash {
		conflicts = append(conflicts, Object{"first": number[pair[0]], "second": number[pair[1]]})
	}
	return Object{"same": same, "conflicts": conflicts}
}

func synthesize(material Material) Object {
	statements := []Object{{"text": "Here is what holds."}}
	for _, c := range material.Claims[:min(len(material.Claims), 50)] {
		if c.Verdict != sitting.Refuted {
			statements = append(statements, Object{"text": c.Claim, "rests_on": []string{c.ID}})
			continue
		}
		for _, check := range c.Checks {
			if check.Correction != "" {
				statements = append(statements, Object{"text": check.Correction, "corrects": []string{c.ID}})
				break
			}
		}
	}
	return Object{"statements": statements, "disagreements": []Object{}}
}
