package replay

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/cloudflare/circl/sign/mldsa/mldsa87"

	"github.com/writ/writ/verify/canonical"
	"github.com/writ/writ/verify/format"
)

// A script is records, and statements as ["signed",BODY,SIGNERS], since a fuzzer could never forge a root's signature.
// Words in capitals stand for what is long, or depends on an earlier line.
const (
	registryLine = `["signed",{"registry":{"actions":[{"amount":"0","argument":"","command":["pay"],"kind":"pay","resource":"cash","tool":""}],` +
		`"constraints":[{"amount":"40","from":NOW,"name":"reserve","resource":"cash","root":"finance","type":"floor","until":LATER}],"mandates":true,` +
		`"resources":[{"funds":"100","name":"cash"}],"roots":[{"id":ROOT,"name":"finance","rank":1}],"serial":1},"tenant":"acme"},[ROOT]]`
	limits      = `"kinds":["pay"],"limits":[{"each":"70","resource":"cash","total":"90"}],"not_after":LATER,"not_before":NOW`
	mandateLine = `["signed",{"mandate":{"depth":1,"holder":"agent:*","key":ROOT,` + limits + `,"parent":"","workspaces":["*"]},"tenant":"acme"},[ROOT]]`
	childLine   = `["signed",{"mandate":{"depth":0,"holder":"agent:*","key":"",` + limits + `,"parent":MANDATE,"workspaces":["/"]},"tenant":"acme"},[ROOT]]`
	draw        = `"draw":{"amount":"61","kind":"pay","resource":"cash"}`
	asked       = `"reservation":{"action_hash":ROOT,"after":0,` + draw + `,"id":"a","machine":"","mandates":[MANDATE],"registry":REGISTRY,"until":LATER}`

	drawScript = registryLine + "\n" + mandateLine + "\n" + childLine + `
{"constraints":["reserve"],"drawn":"0",` + asked + `,"state":"open","time":NOW,"type":"conflict"}
["signed",{"resolution":{"allow":true,"conflict":CONFLICT,"expires":LATER},"tenant":"acme"},[ROOT]]
{` + asked + `,"time":NOW,"type":"reservation"}
{"action_hash":ROOT,` + draw + `,"effects":[{"command":"pay 61","kind":"execute"}],"mandate":MANDATE,"reserved":"a","time":NOW,"type":"decision","verdict":"allow"}
{"id":"a","spent":false,"time":NOW,"type":"settle"}
["signed",{"revocation":{"mandate":MANDATE},"tenant":"acme"},[ROOT]]
["signed",{"policy":{"profile":"strict","serial":1,"sources":[{"layer":"team","path":"a","text":""}]},"tenant":"acme"},[ROOT]]
{"time":NOW,"type":"leave"}`

	hubScript = `{"enrolment":ENROLMENT,"key":KEY,"signature":ENROLLED,"time":NOW,"type":"join"}
{"action_hash":ROOT,"expires":LATER,"request":"r","time":NOW,"type":"request"}
{"signature":VOTED,"time":NOW,"type":"vote","vote":VOTE}
` + registryLine + `
{"action_hash":ROOT,"answer":"once","by":"operator","expires":LATER,"mandate":"","request":"r","time":NOW,"type":"answer"}
{"action_hash":ROOT,"request":"r","risk":"low","route":"granted","time":NOW,"type":"decision","verdict":"review"}`
)

func fixedWords(t testing.TB) *strings.Replacer {
	public, private := mldsa87.NewKeyFromSeed(new([mldsa87.SeedSize]byte))
	sign := func(label format.Label, body any) []byte {
		signature := make([]byte, mldsa87.SignatureSize)
		if err := mldsa87.SignTo(private, label.Message(format.Encode(body)), nil, false, signature); err != nil {
			t.Fatal(err)
		}
		return signature
	}
	const now = "2027-01-04T09:00:00.000000Z"
	root := format.RootID.Digest(nil)
	enrolment := format.Enrolment{Ledger: "ledger", Machine: "laptop", Owner: "ada", Tenant: "acme"}
	vote := format.Vote{ActionHash: root, Asked: 1, Machine: "laptop", Person: "bea", Request: "r", Time: now, Yes: true}
	var pairs []string
	for _, pair := range [][2]any{
		{"NOW", now}, {"LATER", "2027-01-04T10:00:00.000000Z"}, {"ROOT", root}, {"KEY", base64.StdEncoding.EncodeToString(public.Bytes())},
		{"ENROLMENT", enrolment}, {"ENROLLED", sign(format.EnrolmentLabel, enrolment)}, {"VOTED", sign(format.VoteLabel, vote)}, {"VOTE", vote},
	} {
		pairs = append(pairs, pair[0].(string), string(format.Encode(pair[1])))
	}
	return strings.NewReplacer(pairs...)
}

// play follows a script as a live ledger with no commission is followed, to its end or its first refusal.
func play(t *testing.T, script string) (*Replay, error) {
	r, ids := New(format.WholeLedger, []Commission{Summarize(&format.Signed{})}), map[string]format.Hash{}
	for index, text := range strings.Split(script, "\n") {
		line := canonical.Value(text)
		for word, id := range ids {
			line = bytes.ReplaceAll(line, []byte(word), format.Encode(id))
		}
		var (
			record Record
			body   format.Body
			by     format.List[format.Hash]
			err    error
		)
		switch {
		case !canonical.Valid(line):
			err = format.NotCanonical
		case line.IsObject():
			record.Read(line)
			err = r.Step(uint64(index), &record)
		case format.DecodeLine(line, "signed", &body, &by) != nil || body.Check() != nil || len(by) == 0:
			err = format.MalformedRecord
		default:
			err = r.enact(&body, signers(by))
		}
		if err != nil {
			return r, fmt.Errorf("line %d: %w", index+1, err)
		}
		if ids["REGISTRY"] = r.Registry(); body.Mandate != nil {
			ids["MANDATE"] = body.ID()
		}
		for _, k := range r.team.conflicts {
			ids["CONFLICT"] = k.id
		}
		checkTallies(t, &r.team)
	}
	return r, nil
}

// checkTallies expects each tally to have room for every release that could still come.
func checkTallies(t *testing.T, of *team) {
	left := map[fingerprint]*big.Int{}
	for _, held := range of.held {
		for _, key := range held.charges {
			if left[key] == nil {
				left[key] = of.tallies.of(key)
			}
			if left[key].Sub(left[key], held.draw.Amount.Units()).Sign() < 0 {
				t.Fatal("more is held than was tallied")
			}
		}
	}
}

func TestALedgerWithNoCommissionCanHaveATeam(t *testing.T) {
	words := fixedWords(t)
	for script, finding := range map[string]string{drawScript: "released-after-use", hubScript: "approval-without-mandate"} {
		r, err := play(t, words.Replace(script))
		if err != nil || r.Zeros.CrossTenantEscapes > 0 || r.Findings[len(r.Findings)-1].Finding != finding {
			t.Errorf("%v, and %v does not end with %s", err, r.Findings, finding)
		}
	}
}

func FuzzTeam(f *testing.F) {
	words := fixedWords(f)
	f.Add(drawScript)
	f.Add(hubScript)
	f.Fuzz(func(t *testing.T, script string) { _, _ = play(t, words.Replace(script)) })
}
