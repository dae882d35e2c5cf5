package setup

import (
	"context"
	"os"
)

func cursorObstacles(_ context.Context, t Target, _ Hook) []Obstacle {
	if _, err := os.Readlink(t.File); err == nil {
		return []Obstacle{{Problem: t.File + " is a symbolic link, which Cursor is reported to ignore.", Fix: "Put the file itself there."}}
	}
	return nil
}
