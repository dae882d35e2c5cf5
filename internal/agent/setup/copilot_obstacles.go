package setup

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"
)

// copilotProjectSettings are the files in a trusted project whose switch Copilot obeys.
var copilotProjectSettings = []string{
	".github/copilot/settings.json", ".github/copilot/settings.local.json", ".claude/settings.json", ".claude/settings.local.json",
}

func copilotObstacles(_ context.Context, t Target, _ Hook) (obstacles []Obstacle) {
	if t.managed {
		return nil // a policy's hooks survive every switch
	}
	user := filepath.Join(t.folder, "settings.json")
	off := setting{[]string{"disableAllHooks"}, "true"}
	if says(user, off) {
		obstacles = append(obstacles, Obstacle{
			Problem: user + ` has "disableAllHooks": true, which Copilot CLI documents as switching Writ's hooks off, though version 1.0.102 still runs them.`,
			Fix:     "Remove that setting.",
		})
	}
	files := []string{t.File}
	for _, name := range copilotProjectSettings {
		files = append(files, filepath.Join(t.machine.Dir, name))
	}
	for _, file := range files {
		if says(file, off) {
			obstacles = append(obstacles, switchedOff(file, `"disableAllHooks": true`))
		}
	}
	for _, file := range t.managedFiles("managed-settings.json") {
		for _, name := range []string{"allowManagedHooksOnly", "strictPluginOnlyCustomization"} {
			if says(file, setting{[]string{name}, "true"}) || slices.Contains(listedIn(file, name), "hooks") {
				obstacles = append(obstacles, Obstacle{
					Problem: file + " has " + name + ", so Copilot CLI loads none of a user's hooks.",
					Fix:     "Have an administrator run writ init --managed.",
				})
			}
		}
	}
	if len(listedIn(user, "disabledHooks")) > 0 {
		obstacles = append(obstacles, Obstacle{
			Problem: user + ` has "disabledHooks". It names hooks by a hash, and Writ's may be among them.`,
			Fix:     "Remove that setting, and delete the hooks that you do not want.",
		})
	}
	return obstacles
}

// listedIn returns the strings in a top-level setting that is a list.
func listedIn(file, name string) (items []string) {
	doc, err := Target{File: file}.parse(readOrNothing(file), anyGrammar, &receipt{})
	if err != nil {
		return nil
	}
	if list := as[*hujson.Array](doc.find(name)); list != nil {
		for _, item := range list.Elements {
			items = append(items, as[hujson.Literal](&item).String())
		}
	}
	return items
}
