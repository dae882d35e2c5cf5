package guard

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/verify/format"
)

// ReadTeamFolder returns a folder's rules and needs for a root to sign. They are the same from any checkout, on any system.
func ReadTeamFolder(dir string) (sources []format.Source, err error) {
	files, err := readLayer(dir, policy.Team)
	if err != nil {
		return nil, err
	} else if files == nil {
		return nil, fmt.Errorf("%s is not a folder with a .cedar file in it", dir)
	}
	budget := int64(maxRulesSize)
	if needs, err := readSource(filepath.Join(dir, filepath.Base(config.NeedsFile)), policy.TeamNeeds, &budget); err == nil {
		files = append(files, needs)
	} else if !isAbsent(err) {
		return nil, err
	}
	for _, file := range files {
		sources = append(sources, format.Source{Layer: string(file.Layer), Path: filepath.Base(file.Path), Text: file.Text})
	}
	return sources, nil
}

// LeftOut names what else is in a team's folder, since a forbid in a subfolder or a needs.yml would be lost without a word.
func LeftOut(dir string, sources []format.Source) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		if name := entry.Name(); name[0] != '.' && !slices.ContainsFunc(sources, func(s format.Source) bool { return s.Path == name }) {
			names = append(names, name)
		}
	}
	return names, err
}
