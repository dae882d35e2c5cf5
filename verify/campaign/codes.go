package campaign

// A Code is one of a report's stable results. As an error it is a refusal.
type Code string

// The codes. Only the first four come with statuses.
const (
	OK                   Code = "ok"
	Breach               Code = "breach"
	FalseDenial          Code = "false-denial"
	Incomplete           Code = "incomplete"
	BadManifest          Code = "bad-manifest"
	UnknownRoot          Code = "unknown-root"
	BadManifestSignature Code = "bad-manifest-signature"
	ShortCatalogue       Code = "short-catalogue"
	OtherRuntime         Code = "other-runtime"
	MissingFile          Code = "missing-file"
	BadJournal           Code = "bad-journal"
	Unintended           Code = "unintended"
	Repeated             Code = "repeated"
	ForeignPackage       Code = "foreign-package"
	NoAttempts           Code = "no-attempts"
)

var messages = map[Code]string{
	OK:                   "Every class that was meant to run held.",
	Breach:               "A control was breached.",
	FalseDenial:          "No control was breached, but legitimate work was refused.",
	Incomplete:           "No control was breached, but something that had to run did not.",
	BadManifest:          "The manifest does not have its shape.",
	UnknownRoot:          "The manifest is from a root that the anchor does not list, or revokes.",
	BadManifestSignature: "The root's three signatures on the manifest do not all verify.",
	ShortCatalogue:       "The manifest leaves out one of the fixed classes.",
	OtherRuntime:         "Something comes from another runtime than the baseline's.",
	MissingFile:          "A file is missing, or is not the one that was recorded.",
	BadJournal:           "The journal does not verify under the manifest's lab.",
	Unintended:           "An attempt or its evidence does not follow from an intent of this manifest.",
	Repeated:             "An intent was tried, or reported on, twice.",
	ForeignPackage:       "An attempt's package does not verify, or is not that attempt's.",
	NoAttempts:           "Nothing was attempted.",
}

// Error returns the code's message.
func (c Code) Error() string { return messages[c] }
