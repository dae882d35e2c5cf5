package invariant

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/writ/writ/internal/gate/finding"
	"github.com/writ/writ/internal/gate/rule"
	"github.com/writ/writ/internal/gate/source"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/git"
)

func checkBinding(r rule.Rule, b rule.Binding, head *tree) ([]finding.Finding, error) {
	files, err := boundFiles(b, head)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return []finding.Finding{violation(r, r.Path, b.Line, "The binding is stale: %s is gone.", b.File)}, nil
	}
	if b.Symbol == "" {
		return nil, nil
	}
	var doubts []finding.Finding
	for _, path := range files {
		// What a folder's notes say declares nothing.
		if path != b.File && source.LanguageOf(path) == nil {
			continue
		}
		f, err := head.file(path)
		if errors.Is(err, git.ErrTooLarge) {
			doubts = append(doubts, unchecked(r, &source.File{Path: path}, "it is too large to look for "+b.Symbol))
			continue
		} else if err != nil {
			return nil, err
		}
		if declared, err := f.Declares(b.Symbol); declared {
			return nil, nil
		} else if err != nil {
			doubts = append(doubts, unchecked(r, f, "it mentions "+b.Symbol+", but "+err.Error()))
		}
	}
	if len(doubts) > 0 {
		return doubts, nil
	}
	return []finding.Finding{violation(r, r.Path, b.Line, "The binding is stale: %s does not declare %s.", b.File, b.Symbol)}, nil
}

// boundFiles lists the tree only if the binding does not name a file that is there.
func boundFiles(b rule.Binding, head *tree) (files []string, err error) {
	if !strings.HasSuffix(b.File, "/") {
		if _, err := head.Read(b.File); err == nil || errors.Is(err, git.ErrTooLarge) {
			return []string{b.File}, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	paths, err := head.paths()
	for _, path := range paths {
		if action.GlobNames(b.File, path) {
			files = append(files, path)
		}
	}
	return files, err
}
