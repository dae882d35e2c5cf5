package packet

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/host/model"
)

// The schema uses only what every provider's strict mode takes. The reason
// comes before the verdict so that a model thinks before it decides.
const schema = `{"type":"object","additionalProperties":false,"required":["packet","answers"],"properties":{` +
	`"packet":{"type":"string"},` +
	`"answers":{"type":"array","items":{"type":"object","additionalProperties":false,"required":["question","reason","lines","verdict"],"properties":{` +
	`"question":{"type":"string","enum":[%s]},` +
	`"reason":{"type":"string"},` +
	`"lines":{"type":"array","items":{"type":"integer"}},` +
	`"verdict":{"type":"string","enum":["pass","fail","unsure"]}}}}}}`

const howToAnswer = `
# Your answer

Fill in this JSON. Keep "packet" and each "question" as they are. "reason" is a sentence or two, "lines" is the numbers of the lines that you cite, and "verdict" is "pass", "fail" or "unsure".

`

// Prompt returns the packet as it is put to a model.
func (p Packet) Prompt() model.Prompt {
	return model.Prompt{
		System: system,
		User:   p.Text + howToAnswer + string(p.Template()),
		Schema: fmt.Appendf(nil, schema, strings.Join(p.quotedIDs(), ",")),
	}
}

// Template returns a blank answer, which [Packet.Read] refuses until it is filled in.
func (p Packet) Template() []byte {
	answers := p.quotedIDs()
	for i, id := range answers {
		answers[i] = `    {"question": ` + id + `, "reason": "", "lines": [], "verdict": ""}`
	}
	return fmt.Appendf(nil, "{\n  \"packet\": %q,\n  \"answers\": [\n%s\n  ]\n}\n", p.Digest, strings.Join(answers, ",\n"))
}

func (p Packet) quotedIDs() []string {
	ids := make([]string, len(p.Questions))
	for i, id := range p.Questions {
		quoted, _ := jsontext.AppendQuote(nil, id) // fails only on bad UTF-8, which Build refuses
		ids[i] = string(quoted)
	}
	return ids
}
