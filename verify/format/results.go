package format

// A Result is one of a report's stable codes. As an error it is a refusal.
type Result string

// The results. Only the first two verify.
const (
	OK                     Result = "ok"
	Breach                 Result = "breach"
	TooLarge               Result = "too-large"
	ConvertedText          Result = "converted-text"
	Truncated              Result = "truncated"
	NotCanonical           Result = "not-canonical"
	NotAPackage            Result = "not-a-package"
	UnknownVersion         Result = "unknown-version"
	MalformedLine          Result = "malformed-line"
	UnknownRoot            Result = "unknown-root"
	IncompleteEnvelope     Result = "incomplete-envelope"
	BadRootSignature       Result = "bad-root-signature"
	BrokenChain            Result = "broken-chain"
	WrongProduct           Result = "wrong-product"
	WrongCommission        Result = "wrong-commission"
	BadCheckpointSignature Result = "bad-checkpoint-signature"
	Revoked                Result = "revoked"
	OutsideValidity        Result = "outside-validity"
	FromTheFuture          Result = "from-the-future"
	Stale                  Result = "stale"
	WrongTenant            Result = "wrong-tenant"
	WrongCustody           Result = "wrong-custody"
	WrongCode              Result = "wrong-code"
	WrongScope             Result = "wrong-scope"
	WrongIndex             Result = "wrong-index"
	BadGap                 Result = "bad-gap"
	MissingRecords         Result = "missing-records"
	TreeMismatch           Result = "tree-mismatch"
	HistorySkipped         Result = "history-skipped"
	HistoryRewritten       Result = "history-rewritten"
	OtherLedger            Result = "other-ledger"
	RolledBack             Result = "rolled-back"
	Forked                 Result = "forked"
	BadEarlierCheckpoint   Result = "bad-earlier-checkpoint"
	MalformedRecord        Result = "malformed-record"
	UnknownRecord          Result = "unknown-record"
	PolicyDigest           Result = "policy-digest"
	UnrecordedCommission   Result = "unrecorded-commission"
	Superseded             Result = "superseded"
	SecondInstance         Result = "second-instance"
	BadStatementSignature  Result = "bad-statement-signature"
	UnauthorizedStatement  Result = "unauthorized-statement"
	StaleStatement         Result = "stale-statement"
	WidenedMandate         Result = "widened-mandate"
	FalseConflict          Result = "false-conflict"
	OmittedConflict        Result = "omitted-conflict"
	BadHubSignature        Result = "bad-hub-signature"
	BadWitness             Result = "bad-witness"
	BadClaimSignature      Result = "bad-claim-signature"
	ForeignClaim           Result = "foreign-claim"
	FalseClaim             Result = "false-claim"
	TrailingData           Result = "trailing-data"
)

var messages = map[Result]string{
	OK:                     "The evidence supports its claim, and shows no breach.",
	Breach:                 "The evidence supports its claim, which is that there was a breach.",
	TooLarge:               "The package is past one of the format's limits.",
	ConvertedText:          "The file has a byte-order mark or Windows line ends, so something converted it as text. Copy it again as binary.",
	Truncated:              "The package ends too soon.",
	NotCanonical:           "A line is not canonical JSON.",
	NotAPackage:            "The file is not a Writ package.",
	UnknownVersion:         "The package has a version that this verifier does not know.",
	MalformedLine:          "A line is out of place, or does not have its shape.",
	UnknownRoot:            "A commission is from a root that the anchor does not list.",
	IncompleteEnvelope:     "A commission does not have the root's three signatures, once each and in order.",
	BadRootSignature:       "One of the root's signatures does not verify.",
	BrokenChain:            "A commission does not follow the one before it.",
	WrongProduct:           "A commission is for another product.",
	WrongCommission:        "The checkpoint does not belong to the last commission.",
	BadCheckpointSignature: "The checkpoint's signature does not verify.",
	Revoked:                "The checkpoint rests on a key that the anchor revokes.",
	OutsideValidity:        "Something was signed or recorded outside its commission's validity.",
	FromTheFuture:          "The checkpoint is dated after the time to judge by.",
	Stale:                  "The checkpoint is older than was required.",
	WrongTenant:            "The evidence is not the required tenant's.",
	WrongCustody:           "The root does not have the required custody.",
	WrongCode:              "The code identity is not the one that was commissioned or required.",
	WrongScope:             "The package does not hold the scope that was stated or required.",
	WrongIndex:             "A record is missing, repeated or out of order.",
	BadGap:                 "Records are left out where they may not be.",
	MissingRecords:         "The package has fewer records than its checkpoint.",
	TreeMismatch:           "The records are not the ones that the checkpoint signs.",
	HistorySkipped:         "The package leaves out the point at which it must be compared with an earlier state.",
	HistoryRewritten:       "The ledger does not extend the one that the root commissioned.",
	OtherLedger:            "The earlier checkpoint is from another ledger.",
	RolledBack:             "The ledger is shorter than the earlier checkpoint.",
	Forked:                 "The ledger does not extend the earlier checkpoint.",
	BadEarlierCheckpoint:   "The earlier checkpoint's signature does not verify.",
	MalformedRecord:        "A record does not have its shape.",
	UnknownRecord:          "A record has a type that this verifier does not know.",
	PolicyDigest:           "A policy's digest is not that of its rules.",
	UnrecordedCommission:   "The ledger does not record the package's commissions.",
	Superseded:             "The ledger records a later commission than the one that signs it.",
	SecondInstance:         "An instance started under a commission that was not in force.",
	BadStatementSignature:  "A signature on a registry, a mandate or the like does not verify.",
	UnauthorizedStatement:  "A statement lacks a signer that it needs, or is out of place.",
	StaleStatement:         "A statement is older than the one in force, is repeated, or is about a conflict that has ended.",
	WidenedMandate:         "A mandate gives more than the one that it was passed on from.",
	FalseConflict:          "A recorded conflict is not the one that the detector finds.",
	OmittedConflict:        "An amount was reserved that the detector would have held.",
	BadHubSignature:        "An enrolment, a vote or a reservation is not the hub's word to this machine.",
	BadWitness:             "The earlier checkpoint's countersignature is not that of this ledger's hub.",
	BadClaimSignature:      "The claim's signature does not verify.",
	ForeignClaim:           "The claim was made about another package.",
	FalseClaim:             "The claim differs from what the evidence shows.",
	TrailingData:           "Something follows the claim.",
}

// Error returns the code's message.
func (r Result) Error() string { return messages[r] }
