// Package vectors holds the conformance vectors for evidence packages.
//
// Each vector is an honest story with at most one defect. The packages are forged
// from docs/format.md and the pages on replay with throw-away keys, and the expected
// results are read from those pages. Nothing here uses a verifier or the exporter.
//
// The tables are the files named table_*.go. To test another verifier, run
//
//	go run ./test/vectors/write DIR
//
// and start it in DIR with each vector's arguments.
//
// The tests give both verifiers every vector. For a longer search for differences
// between the two, run
//
//	go test ./test/vectors -run Agree -seed 100 -ledgers 200
package vectors

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// A Vector is one run of a verifier, and what it must report.
type Vector struct {
	Name     string    `json:"name"`
	Args     []string  `json:"args"` // paths are relative to the folder of vectors
	Code     string    `json:"code"`
	Findings []Finding `json:"findings"`
	// Report is the JSON report less its message.
	Report map[string]any `json:"report"`

	files map[string]string
}

// A Finding is something that replay must find about a record.
type Finding struct {
	Finding string `json:"finding"`
	Index   uint64 `json:"index"`
}

// A table is rows that continue the same opening.
type table struct {
	name    string
	opening func(*story)
	rows    []row
}

type row struct {
	name string
	want ending
	tell func(*story)
}

var tables = []table{
	textTable, spellingTable, shapeTable, tamperTable,
	rootTable, envelopeTable, successionTable, timeTable, optionTable, earlierTable,
	recordTable, policyTable, rulesTable, dialectTable, callTable, approvalTable, partialTable, limitTable,
	resultTable, outcomeTable, gateTable, outcomeScopeTable, outcomeRecordTable,
	registryTable, teamPolicyTable, mandateTable, detectorTable, precedenceTable, resolutionTable, hubTable, quorumTable, witnessTable, teamRecordTable,
}

// forgeAll builds every vector at once, since most of the time goes on a few root signatures.
func forgeAll() []Vector {
	var jobs []func() Vector
	for _, t := range tables {
		for _, r := range t.rows {
			name := t.name + "." + r.name
			jobs = append(jobs, func() Vector { return forge(name, r.want, t.opening, r.tell) })
			if r.want.launderToo {
				jobs = append(jobs, func() Vector { return forge(name+".laundered", falseClaim, t.opening, launder, r.tell) })
			}
		}
	}
	all := make([]Vector, len(jobs))
	var group sync.WaitGroup
	for i, job := range jobs {
		group.Go(func() { all[i] = job() })
	}
	group.Wait()
	return all
}

func forge(name string, want ending, parts ...func(*story)) Vector {
	s := tell(parts...)
	text := s.text()
	anchor := "anchor.json"
	if s.anchor != usualAnchor() {
		anchor = name + ".anchor.json"
	}
	v := Vector{
		Name:     name,
		Args:     slices.Concat([]string{"--anchor", anchor, "--at", s.at}, s.options),
		Code:     want.code,
		Findings: []Finding{},
		Report:   s.report(want),
		files:    map[string]string{anchor: s.anchor, name + ".writ": text},
	}
	if s.earlier != "" {
		v.files[name+".checkpoint"] = s.earlier
		v.Args = append(v.Args, "--checkpoint", name+".checkpoint")
	}
	v.Args = append(v.Args, name+".writ")
	if findings, reported := v.Report["findings"].([]Finding); reported {
		v.Findings = findings
	}
	return v
}

func (v Vector) save(dir string) error {
	for name, text := range v.files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Write forges every vector, and puts its files and a list, vectors.json, in dir.
func Write(dir string) ([]Vector, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	all := forgeAll()
	for _, v := range all {
		if err := v.save(dir); err != nil {
			return nil, err
		}
	}
	list, err := json.MarshalIndent(all, "", " ")
	if err != nil {
		return nil, err
	}
	return all, os.WriteFile(filepath.Join(dir, "vectors.json"), append(list, '\n'), 0o644)
}
