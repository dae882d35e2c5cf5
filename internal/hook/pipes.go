package hook

import (
	"path/filepath"

	"github.com/writ/writ/internal/host/home"
)

// Pipes is the folder of the way in for a client whose sandbox refuses sockets.
// The client writes its ticket to the door, and the daemon makes it two named
// pipes. Those open even on a read-only mount, so they can lie in Writ's own
// folder, where nobody else can plant a link, and not in a temporary one.
type Pipes string

// PipesIn returns the folder for a user.
func PipesIn(dirs home.Dirs) Pipes { return Pipes(filepath.Join(dirs.State, "pipes")) }

// Door is the pipe that takes one ticket a line.
func (p Pipes) Door() string { return filepath.Join(string(p), "door") }

// Up is the pipe from a ticket's client to the daemon. It is made last.
func (p Pipes) Up(ticket string) string { return filepath.Join(string(p), ticket+".up") }

// Down is the pipe from the daemon to a ticket's client.
func (p Pipes) Down(ticket string) string { return filepath.Join(string(p), ticket+".down") }
