package setup

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/tailscale/hujson"
)

func claudeObstacles(_ context.Context, t Target, _ Hook) (obstacles []Obstacle) {
	files, switches := t.managedFiles("managed-settings.json"), []string{"disableAllHooks"}
	if !t.managed {
		project := filepath.Join(t.machine.Dir, ".claude")
		files = append(slices.Compact([]string{t.File, filepath.Join(project, "settings.json"), filepath.Join(project, "settings.local.json")}), files...)
		switches = append(switches, "allowManagedHooksOnly")
		obstacles = mistypedSettings(t)
	}
	for _, file := range files {
		for _, name := range switches {
			if says(file, setting{[]string{name}, "true"}) {
				obstacles = append(obstacles, switchedOff(file, fmt.Sprintf("%q: true", name)))
			}
		}
	}
	return obstacles
}

// claudeKinds has the common settings for which a value of another kind was seen to void the user's file.
var claudeKinds = map[string]hujson.Kind{
	"model": '"', "apiKeyHelper": '"', "outputStyle": '"', "language": '"',
	"env": '{', "permissions": '{', "sandbox": '{', "statusLine": '{', "enabledPlugins": '{',
	"cleanupPeriodDays": '0',
	"disableAllHooks":   't', "includeCoAuthoredBy": 't', "alwaysThinkingEnabled": 't',
}

func mistypedSettings(t Target) (obstacles []Obstacle) {
	doc, err := t.parse(readOrNothing(t.File), anyGrammar, &receipt{})
	if err != nil {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(claudeKinds)) {
		if value, want := doc.find(name), kindNames[claudeKinds[name]]; value != nil && kindNames[value.Value.Kind()] != want {
			problem := doc.errorAt(value.StartOffset, "%q is not %s, so Claude Code skips the whole file, with Writ's hooks.", name, want)
			obstacles = append(obstacles, Obstacle{Problem: problem.Error(), Fix: "Correct or remove that setting."})
		}
	}
	return obstacles
}
