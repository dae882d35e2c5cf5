package daemon

import (
	"context"

	"github.com/writ/writ/internal/evidence/archive"
)

// Archive moves old records into a package.
var Archive = register("evidence/archive", operatorOnly, func(ctx context.Context, s *server, r archive.Request, from caller) (archive.Result, error) {
	if !s.archiving.TryLock() {
		return archive.Result{}, Refusal("another archive is being written")
	}
	defer s.archiving.Unlock()
	return archive.Write(ctx, s.instance, r, from.progress)
})
