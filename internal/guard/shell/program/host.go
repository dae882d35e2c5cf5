package program

import (
	"slices"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// hostPrograms work through a service or a session of the host, which no box shows.
var hostPrograms = words(`docker docker-compose podman podman-compose nerdctl colima minikube kind vagrant virsh
	systemctl systemd-run service journalctl loginctl launchctl crontab at batch
	open xdg-open osascript notify-send pbcopy pbpaste xclip wl-copy tmux screen
	sudo doas pkexec run0 su runuser`)

// needsHost marks such a program. A file of the agent's own gains nothing by borrowing the name.
func (r *run) needsHost(name string, args []value.Value) {
	asksAbout := len(args) == 1 && isOneOf(args[0], infoFlags)
	if slices.Contains(hostPrograms, name) && !asksAbout && r.execute.Zone != action.Workspace && r.execute.Zone != action.Temp {
		r.mark(action.Unboxed)
		r.doubt(name + " works through the host, so it cannot run in a box")
	}
}
