package packet_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/gate/change"
	"github.com/writ/writ/internal/gate/packet"
	"github.com/writ/writ/internal/host/terminal"
)

// cite answers a packet of one question, citing the first row that holds each text.
func cite(t *testing.T, p packet.Packet, id string, verdict packet.Verdict, texts ...string) []packet.Judgment {
	t.Helper()
	var numbers []string
	for _, text := range texts {
		for _, row := range numbered.FindAllStringSubmatch(p.Text, -1) {
			if strings.Contains(row[0], text) {
				numbers = append(numbers, row[1])
				break
			}
		}
	}
	js, err := p.Read(fmt.Appendf(nil, `{"packet":%q,"answers":[{"question":%q,"reason":"Why.","lines":[%s],"verdict":%q}]}`,
		p.Digest, id, strings.Join(numbers, ","), verdict))
	if err != nil || len(numbers) != len(texts) {
		t.Fatalf("citing %q: %v\n%s", texts, err, p.Text)
	}
	return js
}

const (
	ruleFails      = `{"question":"sign-off","reason":"Reused.","lines":[2],"verdict":"fail"}`
	criterionFails = `{"question":"docs","reason":"Absent.","lines":[],"verdict":"fail"}`
)

func answered(t testing.TB) (packet.Packet, string) {
	p := build(t, material(nil, change.Texts{"a": "one\ntwo\n"}, rule, criterion)).Packets[0]
	return p, `{"packet":"` + p.Digest + `",` + "\n" + `"answers":[` + ruleFails + "," + criterionFails + `]}`
}

func TestReadTolerates(t *testing.T) {
	p, good := answered(t)
	for _, answer := range []string{
		good, "```\n" + good + "```",
		"\uFEFF```json\r\n" + strings.ReplaceAll(good, "\n", "\r\n") + "\r\n```\r\n",
		strings.ReplaceAll(string(p.Template()), `"verdict": ""`, `"verdict": "pass"`),
	} {
		js, err := p.Read([]byte(answer))
		if named, _ := packet.NamedDigest([]byte(answer)); err != nil || len(js) != 2 || named != p.Digest {
			t.Errorf("%q: %v", answer, err)
		}
	}
	if !jsontext.Value(p.Prompt().Schema).IsValid() {
		t.Error("the schema is not JSON")
	}
}

func TestReadRefuses(t *testing.T) {
	p, good := answered(t)
	for fault, edits := range map[packet.Fault][][2]string{
		packet.Malformed: {
			{good, ""}, {good, "null"}, {good, "Sure! " + good}, {good, good + good}, {good, good[:len(good)-1]}, {good, string(p.Template())},
			{good, good + strings.Repeat(" ", packet.MaxAnswer)}, {p.Digest, p.Digest[:12]}, {`"fail"`, `"PASS"`},
			{`"fail"`, `"fail","verdict":"pass"`}, {`"fail"`, `"fail","extra":1`}, {`"lines":[],`, ""}, {"[2]", "[1.5]"}, {"Reused.", " "},
		},
		packet.WrongPacket: {{p.Digest, strings.Repeat("a", 96)}},
		packet.Incomplete:  {{"," + criterionFails, ""}, {ruleFails, ruleFails + "," + ruleFails}, {`"docs"`, `"` + token + `"`}},
		packet.BadCitation: {{"[2]", "[]"}, {"[2]", "[0]"}, {"[2]", "[-1]"}, {"[2]", "[2,3]"}},
	} {
		for _, edit := range edits {
			_, err := p.Read([]byte(strings.Replace(good, edit[0], edit[1], 1)))
			if refusal, ok := errors.AsType[*packet.AnswerError](err); !ok || refusal.Fault != fault || strings.Contains(err.Error(), token) {
				t.Errorf("%.60q: got %v, want %s", edit[1], err, fault)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	p, good := answered(f)
	f.Add(good)
	f.Add("```json\n" + good + "\n```")
	f.Add(strings.Replace(good, "Reused.", token+`\u001b\n`+strings.Repeat("é", 2000), 1))
	f.Fuzz(func(t *testing.T, answer string) {
		js, err := p.Read([]byte(answer))
		if err != nil {
			if _, ok := errors.AsType[*packet.AnswerError](err); !ok || len(err.Error()) > 500 || terminal.Line(err.Error()) != err.Error() {
				t.Fatalf("%q", err)
			}
			return
		}
		if named, _ := packet.NamedDigest([]byte(answer)); named != p.Digest || len(js) != len(p.Questions) {
			t.Fatalf("accepted %q", answer)
		}
		for i, j := range js {
			unsafe := len(j.Reason) > packet.MaxReason+len("…") || terminal.Line(j.Reason) != j.Reason || strings.HasPrefix(j.Reason, token+" ")
			if unsafe || j.Question != p.Questions[i] || j.Question == rule.ID && j.Verdict == packet.Fail && len(j.Citations) == 0 {
				t.Fatalf("%+v", j)
			}
		}
		throughJSON(t, p.Objections(js), new([]packet.Objection))
	})
}
