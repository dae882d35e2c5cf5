package git

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// A Standing is what a path is to the nearest repository above it.
type Standing uint8

// The standings. A path is untracked whenever git cannot say more.
const (
	Untracked Standing = iota
	Tracked            // it, or something in it, is in the index
	Ignored            // and not tracked
)

// Standings remembers what git said of some paths, until an index or an ignore
// file changes. Its zero value is ready, and it is not safe for concurrent use.
type Standings struct {
	repos map[string]*standings
}

type standings struct {
	sources stamps
	paths   map[string]Standing
}

// Of returns the standing of each absolute path.
func (s *Standings) Of(paths []string) map[string]Standing {
	all, byRoot := map[string]Standing{}, map[string][]string{}
	for _, path := range paths {
		all[path] = Untracked
		if root, found := TopLevel(filepath.Dir(path)); found {
			byRoot[root] = append(byRoot[root], path)
		}
	}
	if s.repos == nil || len(s.repos) > maxRemembered {
		s.repos = map[string]*standings{}
	}
	for root, paths := range byRoot {
		if !s.repos[root].answers(paths) {
			s.repos[root] = readStandings(root, paths)
		}
		for _, path := range paths {
			all[path] = s.repos[root].paths[path]
		}
	}
	return all
}

func (s *standings) answers(paths []string) bool {
	return s != nil && !s.sources.changed() && !slices.ContainsFunc(paths, func(path string) bool {
		_, known := s.paths[path]
		return !known
	})
}

func readStandings(root string, paths []string) *standings {
	own, common, _ := StateFolders(root)
	sources := map[string]bool{
		filepath.Join(own, "HEAD"): true, filepath.Join(own, "index"): true,
		filepath.Join(common, "config"): true, filepath.Join(common, "info", "exclude"): true,
	}
	for _, path := range paths {
		sources[path] = true // a rule can depend on its being a folder
		for dir := path; len(dir) > len(root); {
			dir = filepath.Dir(dir)
			sources[filepath.Join(dir, ".gitignore")] = true
		}
	}
	s := &standings{sources: stamp(slices.Collect(maps.Keys(sources))...), paths: map[string]Standing{}}
	for _, info := range s.sources {
		if info != nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0 {
			return s // git would wait on it
		}
	}
	output, err := run(root, "", "ls-files", "-z")
	if err != nil {
		return s
	}
	tracked := fields(output)
	ignored, _ := new(Inspector).Ignored(root, paths)
	for _, path := range paths {
		rel, _ := filepath.Rel(root, path)
		switch {
		case holds(tracked, filepath.ToSlash(rel)):
			s.paths[path] = Tracked
		case ignored[path]:
			s.paths[path] = Ignored
		default:
			s.paths[path] = Untracked
		}
	}
	return s
}

// holds reports whether a sorted list has a path, or one below it.
func holds(sorted []string, path string) bool {
	_, found := slices.BinarySearch(sorted, path)
	below, _ := slices.BinarySearch(sorted, path+"/")
	return found || below < len(sorted) && strings.HasPrefix(sorted[below], path+"/")
}
