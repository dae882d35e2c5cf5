package setup

import (
	"context"
	"maps"
	"os"
	"slices"

	"github.com/go-json-experiment/json"
)

// cursorObstacles lists what is reported to make Cursor skip a whole file of hooks without a word.
func cursorObstacles(_ context.Context, t Target, _ Hook) (obstacles []Obstacle) {
	if _, err := os.Readlink(t.File); err == nil {
		obstacles = append(obstacles, Obstacle{Problem: t.File + " is a symbolic link, which Cursor is reported to ignore.", Fix: "Put the file itself there."})
	}
	var settings struct {
		Version any            `json:"version"`
		Hooks   map[string]any `json:"hooks"`
	}
	if json.Unmarshal(readOrNothing(t.File), &settings) != nil {
		return obstacles
	}
	if version, _ := settings.Version.(float64); version < 1 {
		obstacles = append(obstacles, Obstacle{Problem: t.File + " has no version number, which Cursor needs.", Fix: `Set "version": 1.`})
	}
	for _, event := range slices.Sorted(maps.Keys(settings.Hooks)) {
		if entries, isList := settings.Hooks[event].([]any); !isList || slices.ContainsFunc(entries, malformedForCursor) {
			obstacles = append(obstacles, Obstacle{
				Problem: t.File + " has a malformed entry under " + event + ", for which Cursor is reported to ignore the whole file.",
				Fix:     `Make it a list of objects, each with a "command" or a "prompt", and with a string for any "matcher".`,
			})
		}
	}
	return obstacles
}

func malformedForCursor(entry any) bool {
	keys, _ := entry.(map[string]any)
	_, hasCommand := keys["command"].(string)
	_, hasPrompt := keys["prompt"].(string)
	matcher, hasMatcher := keys["matcher"]
	_, isText := matcher.(string)
	return !hasCommand && !hasPrompt || hasMatcher && !isText
}
