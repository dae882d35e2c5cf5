package setup

import (
	"context"
	"path/filepath"
)

func copilotObstacles(_ context.Context, t Target, _ Hook) (obstacles []Obstacle) {
	if t.managed {
		return nil // a policy's hooks survive the switch
	}
	for _, file := range []string{filepath.Join(t.folder, "settings.json"), filepath.Join(t.machine.Dir, ".github", "copilot", "settings.json")} {
		if says(file, setting{[]string{"disableAllHooks"}, "true"}) {
			obstacles = append(obstacles, switchedOff(file, `"disableAllHooks": true`))
		}
	}
	return obstacles
}
