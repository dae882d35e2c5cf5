package setup

import (
	"context"
	"path/filepath"
)

func geminiObstacles(_ context.Context, t Target, _ Hook) (obstacles []Obstacle) {
	if t.managed {
		return nil // the system's file switches hooks on, and has the last word
	}
	for _, file := range []string{t.File, filepath.Join(t.machine.Dir, ".gemini", "settings.json")} {
		if says(file, setting{[]string{"hooksConfig", "enabled"}, "false"}) {
			obstacles = append(obstacles, switchedOff(file, `"hooksConfig": {"enabled": false}`))
		}
	}
	return obstacles
}
