package setup

import (
	"context"
	"slices"
	"strings"
)

// opencodeObstacles reads no settings, as none of them can switch a plugin off: each one's list adds to the rest.
func opencodeObstacles(_ context.Context, t Target, _ Hook) []Obstacle {
	if slices.ContainsFunc(t.machine.Env, func(entry string) bool {
		value, isPure := strings.CutPrefix(entry, "OPENCODE_PURE=")
		return isPure && (value == "1" || strings.EqualFold(value, "true"))
	}) {
		return []Obstacle{switchedOff("The environment", "OPENCODE_PURE")}
	}
	return nil
}
