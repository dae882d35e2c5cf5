package setup

import (
	"bytes"
	"context"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/pelletier/go-toml/v2"

	"github.com/writ/writ/internal/agent"
)

// An Obstacle is a reason why an agent may not call a hook that is installed,
// with what the user can do about it.
type Obstacle struct {
	Problem string `json:"problem"`
	Fix     string `json:"fix"`
}

// Obstacles lists what stands between the installed hook and the agent calling
// it. They are all the user's own choices, so Writ changes none of them.
func (t Target) Obstacles(ctx context.Context, hook Hook) []Obstacle {
	return t.dialect.obstacles(ctx, t.inForce(hook), hook)
}

func claudeObstacles(_ context.Context, t Target, _ Hook) []Obstacle {
	files := []string{filepath.Join(t.folder, "settings.json")}
	for _, name := range []string{"settings.json", "settings.local.json"} {
		if project := filepath.Join(t.machine.Dir, ".claude", name); project != files[0] {
			files = append(files, project)
		}
	}
	for _, folder := range agent.ManagedSettings(t.client) {
		files = append(files, filepath.Join(folder, "managed-settings.json"))
	}
	var obstacles []Obstacle
	for _, file := range files {
		var settings struct {
			Disabled    bool `json:"disableAllHooks"`
			ManagedOnly bool `json:"allowManagedHooksOnly"`
		}
		if json.Unmarshal(readOrNothing(file), &settings) != nil {
			continue
		}
		if settings.Disabled {
			obstacles = append(obstacles, switchedOff(file, `"disableAllHooks": true`))
		}
		if settings.ManagedOnly {
			obstacles = append(obstacles, switchedOff(file, `"allowManagedHooksOnly": true`))
		}
	}
	return obstacles
}

func codexObstacles(ctx context.Context, t Target, hook Hook) []Obstacle {
	files := []string{filepath.Join(t.folder, "config.toml")}
	if project := filepath.Join(t.machine.Dir, ".codex", "config.toml"); project != files[0] {
		files = append(files, project)
	}
	for _, folder := range agent.ManagedSettings(t.client) {
		files = append(files, filepath.Join(folder, "config.toml"), filepath.Join(folder, "requirements.toml"))
	}
	var obstacles []Obstacle
	for _, file := range files {
		var settings struct {
			Features    map[string]any `toml:"features"`
			ManagedOnly bool           `toml:"allow_managed_hooks_only"`
		}
		if toml.Unmarshal(readOrNothing(file), &settings) != nil {
			continue
		}
		if settings.Features["hooks"] == false {
			obstacles = append(obstacles, switchedOff(file, "features.hooks = false"))
		}
		if settings.ManagedOnly {
			obstacles = append(obstacles, switchedOff(file, "allow_managed_hooks_only = true"))
		}
	}
	if len(obstacles) > 0 {
		return obstacles // Codex would list no hook to ask about
	}
	return codexTrust(ctx, t, hook)
}

func switchedOff(file, setting string) Obstacle {
	return Obstacle{
		Problem: file + " has " + setting + ", which switches Writ's hooks off.",
		Fix:     "Remove that setting.",
	}
}

// readOrNothing takes a file that cannot be read for one that says nothing, as the agents do.
func readOrNothing(path string) []byte {
	data, _ := os.ReadFile(path)
	return bytes.TrimPrefix(data, byteOrderMark)
}

// says reports whether a JSON file, which may have comments, has a setting.
func says(file string, s setting) bool {
	doc, err := Target{File: file}.parse(readOrNothing(file), anyGrammar, &receipt{})
	return err == nil && s.isAt(doc.find(s.path...))
}
