package git

import (
	"context"
	"errors"
	"os/exec"
	"strings"
)

const (
	manyFiles   = 200 // from here on, one pack is quicker than a file for each blob
	maxRefusals = 200
)

// addChanged has git make the blobs, with its own conversions of line ends and encodings.
func (v *survey) addChanged(ctx context.Context, changed []*candidate) error {
	if len(changed) == 0 {
		return nil
	}
	// With text=auto, git leaves the CRLF in a file whose staged blob has it too.
	var wanted []string
	for _, c := range changed {
		if c.hasCR && c.Staged.ID != "" && c.Staged.ID != c.Base.ID && c.Staged.Mode != modeSubmodule {
			wanted = append(wanted, c.Staged.ID)
		}
	}
	borrowed, err := v.borrow(ctx, wanted)
	if err != nil {
		return err
	}
	refusals := 0
	var add func([]*candidate) error
	add = func(batch []*candidate) error {
		err := v.addBatch(ctx, batch, borrowed)
		if _, refused := errors.AsType[*exec.ExitError](err); !refused || refusals > maxRefusals {
			return err
		}
		refusals++
		if half := len(batch) / 2; half > 0 { // git stops at the first file that it cannot take
			return errors.Join(add(batch[:half]), add(batch[half:]))
		}
		v.unsettled = true
		v.giveUp(batch[0].path, "git cannot add it: "+lastLine(err.Error()))
		return nil
	}
	return add(changed)
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func (v *survey) addBatch(ctx context.Context, batch []*candidate, borrowed map[string]bool) error {
	if err := v.emptyIndex(); err != nil {
		return err
	}
	var prior strings.Builder
	for _, c := range batch {
		if c.hasCR && (borrowed[c.Staged.ID] || c.Staged.ID == c.Base.ID && c.Base.ID != "") && c.Staged.Mode != modeSubmodule {
			prior.WriteString(c.Staged.indexInfo(c.path))
		}
	}
	if prior.Len() > 0 {
		if _, err := v.work.run(ctx, prior.String(), "update-index", "-z", "--index-info"); err != nil {
			return err
		}
	}
	git := v.work.withConfig("core.looseCompression=1", "pack.compression=1")
	if len(batch) >= manyFiles {
		git = git.withConfig("core.bigFileThreshold=1")
	}
	if _, err := git.run(ctx, pathsOf(batch), "update-index", "--add", "-z", "--stdin"); err != nil {
		return err
	}
	output, err := v.work.run(ctx, "", "ls-files", "-z", "-t", "--stage")
	if err != nil {
		return err
	}
	added := parseStaging(output).files
	for _, c := range batch {
		if e, ok := added[c.path]; ok && e.Mode != modeSubmodule {
			c.blob = e.ID
		} else {
			v.giveUp(c.path, "git refuses its name")
		}
	}
	return nil
}
