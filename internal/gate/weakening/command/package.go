package command

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
)

func packageSteps(arguments []string, folder string) (steps []Step) {
	elsewhere, arguments := option(arguments, "--prefix", "-C", "--dir", "--cwd", "-w", "--workspace")
	folder = path.Join(folder, elsewhere)
	for _, word := range arguments {
		if word == "--" {
			break
		} else if word == "t" || word == "tst" {
			word = "test"
		}
		// A word that is no script has no definition, and so comes to nothing.
		if !strings.HasPrefix(word, "-") && word != "run" {
			steps = append(steps, Step{Kind: PackageScript, Folder: folder, File: path.Join(folder, "package.json"), Name: word})
		}
	}
	return steps
}

func definePackageScript(s Step, files Files) Definition {
	d := Definition{File: s.File}
	f := files(s.File)
	if f == nil {
		return d
	}
	// Maps, since a struct would also take "Scripts", which npm does not.
	var (
		manifest map[string]json.RawMessage
		scripts  map[string]any
	)
	if json.Unmarshal([]byte(f.Text), &manifest) != nil || json.Unmarshal(manifest["scripts"], &scripts) != nil {
		return d
	}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		// The name may be a glob, as in run-s test:*.
		if matched, _ := path.Match(s.Name, name); !matched {
			continue
		} else if name != s.Name {
			d.next = append(d.next, Step{Kind: PackageScript, Folder: s.Folder, File: s.File, Name: name})
			continue
		}
		d.Line = f.Line(max(0, strings.Index(f.Text, `"`+name+`":`)))
		for _, hook := range []string{"pre", "", "post"} {
			if text, ok := scripts[hook+name].(string); ok {
				d.Text += hook + ": " + strings.TrimSpace(text) + "\n"
				d.next = append(d.next, Steps(text, s.Folder)...)
			}
		}
	}
	// It can put any program in the shell's place.
	if settings := files(path.Join(s.Folder, ".npmrc")); settings != nil && d.Text != "" {
		for line := range strings.Lines(settings.Text) {
			if strings.Contains(line, "script-shell") || strings.Contains(line, "node-options") {
				d.Text += line
			}
		}
	}
	return d
}
