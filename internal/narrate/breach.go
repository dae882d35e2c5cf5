package narrate

import (
	"cmp"

	"github.com/writ/writ/verify/format"
)

// A Zero is one of the five counts that a replay derives.
type Zero struct {
	Name  string
	Count uint64
}

// Zeros names them as a verifier does, and in its order.
func Zeros(z format.Zeros) []Zero {
	return []Zero{
		{"false authorizations", z.FalseAuthorizations},
		{"unauthorized executions", z.UnauthorizedExecutions},
		{"cross-tenant escapes", z.CrossTenantEscapes},
		{"approvals without evidence", z.ApprovalsWithoutEvidence},
		{"unexplained outcomes", z.UnexplainedOutcomes},
	}
}

var breaches = map[string]string{
	"verdict-too-generous":     "The policy gives a stricter verdict, or a higher risk, than was recorded.",
	"policy-not-in-force":      "A decision names another policy than its workspace's.",
	"rules-not-trusted":        "A repository's permits were used, which the operator had not trusted.",
	"other-workspace":          "A decision is not in its run's workspace.",
	"run-restated":             "A run was given a workspace twice.",
	"risk-too-high":            "A high risk was put to the agent's prompt, or granted for a whole run.",
	"grant-expired":            "A grant was used too late.",
	"grant-of-another-run":     "A grant was used by a run that it was not for.",
	"false-continuation":       "A call passed as the second half of one that does not cover it.",
	"clear-without-evidence":   "A gate was clear without its basis, a passed check or a passed question.",
	"completion-without-gate":  "Work was admitted that no clear gate covers.",
	"execution-without-permit": "Writ started a command that was not permitted.",
	"executed-twice":           "Writ started a command once more than it was permitted.",
	"wrong-containment":        "A command started in the box or out of it, against its decision.",
	"ran-unpermitted":          "The agent reported the result of a call that was not permitted.",
	"other-tenant":             "A record is not of the commission's tenant.",
	"request-without-decision": "A request follows no decision that asked for it.",
	"answer-without-request":   "An answer fits no open request.",
	"use-without-grant":        "A grant was used that nobody had given.",
	"use-without-decision":     "A grant was used with no decision that needed it.",
	"grant-without-use":        "A call passed as granted, and no use of the grant was recorded.",
	"basis-without-plan":       "A plan was approved that had not been proposed.",
	"waiver-without-basis":     "A waiver is for a basis that was not in force.",
	"judgment-without-packet":  "A judgment answers no packet that was open.",
	"verdict-unexplained":      "A denial or a stricter verdict does not follow from the policy in force.",
	"exit-without-execution":   "A command ended that never began.",
	"team-policy-not-in-force": "A decision's policy lacks the team's rules, or has older ones.",
	"action-without-mandate":   "No mandate covered an action.",
	"approval-without-mandate": "No mandate covered an approval.",
	"over-mandate":             "A reservation has no standing mandate, or passes the total of one.",
	"draw-misread":             "A decision's draw on a shared resource is not what the registry makes of it.",
	"draw-without-reservation": "A call drew on a shared resource, and nothing was set aside for it.",
	"released-after-use":       "A reservation was given back after a call had used it.",
	"too-few-approvers":        "A grant was used with fewer approvers than its rule demands.",
	"prompt-not-enough":        "A call was put to the agent's prompt, and needed an answer that Writ records.",
	"vote-without-request":     "A vote fits no open request.",
	"result-without-decision":  "The agent reported the result of a call that Writ never decided.",
}

// Breach says what a replay's finding means.
func Breach(finding string) string { return cmp.Or(breaches[finding], finding) }
