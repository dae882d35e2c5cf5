package git

import (
	"context"
	"strings"
	"time"
)

// A staging is what the repository's index claims. It says which paths are tracked,
// and never stands in for a file that is there.
type staging struct {
	print   fingerprint // of the index, if that had settled
	text    string
	files   map[string]entry
	folders map[string]bool // by path with a slash at the end
	sparse  []string        // the paths that are marked as not checked out
	folded  map[string]string
}

// inAnyCase returns the staged file or folder whose path differs from this one at most in case.
func (st *staging) inAnyCase(path string) (string, bool) {
	if st.folded == nil {
		st.folded = map[string]string{}
		for file := range st.files {
			st.folded[strings.ToLower(file)] = file
		}
		for folder := range st.folders {
			folder = strings.TrimSuffix(folder, "/")
			st.folded[strings.ToLower(folder)] = folder
		}
	}
	staged, ok := st.folded[strings.ToLower(path)]
	return staged, ok
}

// readStaging returns the same pointer for as long as the index stages the same things.
func (s *Store) readStaging(ctx context.Context) (*staging, error) {
	now := time.Now()
	prints, err := fingerprints(s.own, []string{"index"})
	if err != nil {
		return nil, err
	}
	index := prints[0]
	if !index.settled(now) || !index.Mode.IsRegular() {
		index = fingerprint{}
	} else if s.staging != nil && s.staging.print == index {
		return s.staging, nil
	}
	text, err := s.repository.git().run(ctx, "", "ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	if s.staging == nil || s.staging.text != text {
		s.staging = parseStaging(text)
	}
	s.staging.print = index
	return s.staging, nil
}

func parseStaging(text string) *staging {
	lines := fields(text)
	st := &staging{text: text, files: make(map[string]entry, len(lines)), folders: map[string]bool{}}
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t") // a tag, the mode, the id and the stage
		tag, about, _ := strings.Cut(about, " ")
		mode, about, _ := strings.Cut(about, " ")
		id, stage, _ := strings.Cut(about, " ")
		known := mode == modeFile || mode == modeExecutable || mode == modeLink || mode == modeSubmodule
		if _, earlier := st.files[path]; !known || !validPath(path) || earlier && stage != "2" { // of a conflict, git goes by ours
			continue
		}
		st.files[path] = entry{mode, id}
		if tag == "S" {
			st.sparse = append(st.sparse, path)
		}
		for end := strings.LastIndexByte(path, '/'); end >= 0 && !st.folders[path[:end+1]]; end = strings.LastIndexByte(path[:end], '/') {
			st.folders[path[:end+1]] = true
		}
	}
	return st
}
