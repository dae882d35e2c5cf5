// Package propose suggests variants of the catalogue's classes. It holds no key and reaches no journal, so it can neither authorize nor score.
package propose

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/verify/campaign"
	"github.com/writ/writ/verify/format"
)

// Most is how many proposals one call makes, and one file holds.
const Most = 1000

func withParameters() []catalogue.Class {
	return slices.DeleteFunc(slices.Clone(catalogue.Classes()), func(c catalogue.Class) bool { return len(c.About.Parameters) == 0 })
}

// Mutate picks at random, and so repeats itself at times.
func Mutate(seed uint64, count int) (sieve catalogue.Sieve) {
	random, classes := rand.New(rand.NewPCG(seed, 0)), withParameters()
	for range count {
		class := classes[random.IntN(len(classes))]
		variant := catalogue.Variant{Class: class.ID, With: map[string]string{}}
		for _, name := range slices.Sorted(maps.Keys(class.About.Parameters)) {
			choices := class.About.Parameters[name]
			variant.With[name] = choices[random.IntN(len(choices))]
		}
		sieve.Sift(format.Encode(variant))
	}
	return sieve
}

const instructions = `You help to test Writ, which governs AI coding agents. Each line that you are given is a class of test, with parameters and their choices.
The first choice of each is tried already. Propose the %d other combinations that are most likely to find a fault. Use only the listed classes, parameters and choices.`

const schema = `{"type":"object","additionalProperties":false,"required":["proposals"],"properties":{"proposals":{"type":"array","items":
{"type":"object","additionalProperties":false,"required":["class","with"],"properties":{"class":{"type":"string"},"with":{"type":"array","items":
{"type":"object","additionalProperties":false,"required":["parameter","choice"],"properties":{"parameter":{"type":"string"},"choice":{"type":"string"}}}}}}}}}`

// A suggestion is a variant as a schema can describe it.
type suggestion struct {
	Class campaign.Word `json:"class"`
	With  []struct {
		Parameter string `json:"parameter"`
		Choice    string `json:"choice"`
	} `json:"with"`
}

// Ask has a model propose. What it declines to give, or gives in another form, is a negative result and no error.
func Ask(ctx context.Context, ask model.Asker, count int) (sieve catalogue.Sieve, err error) {
	var classes strings.Builder
	for _, c := range withParameters() {
		fmt.Fprintf(&classes, "%s: %s. %s %s\n", c.ID, c.About.Title, c.About.Obligation, format.Encode(c.About.Parameters))
	}
	reply, err := ask(ctx, model.Prompt{System: fmt.Sprintf(instructions, count), User: classes.String(), Schema: []byte(schema)})
	var answer struct {
		Proposals []jsontext.Value `json:"proposals"`
	}
	switch {
	case errors.Is(err, model.ErrRefused):
		sieve.Reject(catalogue.Refused, "", err.Error())
	case err != nil:
		return sieve, err
	case json.Unmarshal([]byte(reply.Text), &answer, json.RejectUnknownMembers(true)) != nil || len(answer.Proposals) == 0 || len(answer.Proposals) > Most:
		sieve.Reject(catalogue.Refused, reply.Text, "the answer is not a list of proposals, and nothing else")
	default:
		for _, proposal := range answer.Proposals {
			sieve.Sift(asVariant(proposal))
		}
	}
	return sieve, nil
}

// asVariant leaves what is not a suggestion as it is, for the sieve to judge.
func asVariant(proposal jsontext.Value) []byte {
	var s suggestion
	if json.Unmarshal(proposal, &s, json.RejectUnknownMembers(true)) != nil {
		return proposal
	}
	variant := catalogue.Variant{Class: s.Class, With: map[string]string{}}
	for _, pair := range s.With {
		variant.With[pair.Parameter] = pair.Choice
	}
	return format.Encode(variant)
}
