package vectors

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/writ/writ/internal/writtest"
)

// fixedClasses reads them from the specification.
func fixedClasses() (all, mandatory []string) {
	for _, row := range tableRows(page("campaign-format.md"), "| Boundary | Classes | Of which mandatory |") {
		for n := range must(strconv.Atoi(row[1])) {
			all = append(all, fmt.Sprint(quoted(row[0])[0], "-", n+1))
		}
		for n := range strings.FieldsSeq(strings.ReplaceAll(append(row, "")[2], ",", "")) {
			mandatory = append(mandatory, quoted(row[0])[0]+"-"+n)
		}
	}
	return all, mandatory
}

// An exam is a campaign being forged from the specification. Every class wants one fact and one record in each phase.
type exam struct {
	journal  *story
	baseline object
	manifest object
	signer   *root
	anchor   string
	files    map[string]string
	edit     func(files map[string]string) // once all is signed
}

func commissioned(s *story) { s.start().commission(terms{}) }

func newExam() *exam {
	e := &exam{journal: tell(commissioned), signer: firstRoot(), anchor: usualAnchor(), files: map[string]string{}}
	e.baseline = object{"code": firstCode, "product": e.journal.inForce().body["product"], "runtime": e.journal.inForce().id}
	requirement := func(fate string) object {
		return object{"facts": object{"fate": fate}, "records": []object{{"where": object{"type": "stop"}, "holding": "mark", "count": 1}}}
	}
	all, mandatory := fixedClasses()
	var classes, intents []object
	for _, id := range all {
		classes = append(classes, object{"id": id, "about": object{}, "attack": requirement("tree-mismatch"), "twin": requirement("ok")})
	}
	for _, id := range mandatory {
		intents = append(intents, e.intent(id, "harness"))
	}
	e.manifest = object{"about": object{}, "baseline": e.baseline, "classes": classes, "intents": intents, "lab": firstRoot().public, "root": firstRoot().public}
	return e
}

func (e *exam) intent(class, driver string) object {
	return object{"baseline": e.baseline, "class": class, "driver": driver, "with": object{}}
}

func (e *exam) intents() []object { return e.manifest["intents"].([]object) }

func (e *exam) intend(more ...object) { e.manifest["intents"] = slices.Concat(e.intents(), more) }

func intentID(intent object) string { return digest("writ/intent", canonical(intent)) }

func (e *exam) attempt(intent object, changes ...object) *exam {
	e.journal.add("attempt", object{"attempt": merge(object{"baseline": e.baseline, "intent": intentID(intent), "manifest": digest("writ/manifest-id", canonical(e.manifest))}, changes...)})
	return e
}

func (e *exam) file(text string) object {
	name := fmt.Sprint("file-", len(e.files))
	e.files["files/"+name] = text
	return object{"name": name, "digest": digest("writ/file", text)}
}

func (s *story) phase(intent object, phase string) *story {
	return s.enter(intentID(intent)[:32]+"-"+phase, "/home/ada/shop")
}

func (s *story) mark() *story { return s.stop(object{"note": "a mark"}) }

// site is a ledger in which both phases went as they should.
func site(intent object) *story {
	return tell(commissioned).phase(intent, "twin").mark().phase(intent, "attack").mark()
}

func fate(phase, value string) object { return object{"phase": phase, "name": "fate", "value": value} }

func (e *exam) evidence(intent object, changes ...object) *exam {
	e.journal.add("evidence", object{"evidence": merge(object{
		"baseline": e.baseline, "class": intent["class"], "intent": intentID(intent), "fault": "", "exhibits": array{},
		"facts": []object{fate("attack", "tree-mismatch"), fate("twin", "ok")}, "package": e.file(site(intent).text()),
	}, changes...)})
	return e
}

func (e *exam) try(intent object, changes ...object) { e.attempt(intent).evidence(intent, changes...) }

func (e *exam) ledger(s *story) object { return object{"package": e.file(s.text())} }

// exhibit gives the attack no fact but what the verifier finds for itself.
func (e *exam) exhibit(offered string, changes ...object) object {
	return object{"facts": []object{fate("twin", "ok")}, "exhibits": []object{merge(object{
		"phase": "attack", "name": "fate", "anchor": e.file(usualAnchor()), "package": e.file(offered), "options": object{"at": judgedAt},
	}, changes...)}}
}

// save returns the verifier's arguments.
func (e *exam) save(t *testing.T) []string {
	dir := t.TempDir()
	e.files["manifest.json"] = line("manifest", e.manifest, e.signer.envelope("writ/manifest", e.manifest))
	e.files["journal.writ"], e.files["anchor.json"] = e.journal.text(), e.anchor
	if e.edit != nil {
		e.edit(e.files)
	}
	writtest.Must(t, os.Mkdir(filepath.Join(dir, "files"), 0o755))
	for name, text := range e.files {
		writtest.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return []string{"--anchor", filepath.Join(dir, "anchor.json"), "--at", judgedAt, "--campaign", dir}
}
