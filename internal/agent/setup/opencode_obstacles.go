package setup

import (
	"context"
	"slices"
)

func opencodeObstacles(_ context.Context, t Target, _ Hook) []Obstacle {
	if slices.Contains(t.machine.Env, "OPENCODE_PURE=1") || slices.Contains(t.machine.Env, "OPENCODE_PURE=true") {
		return []Obstacle{switchedOff("The environment", "OPENCODE_PURE")}
	}
	return nil
}
