package hook

import (
	"os"
	"strings"
)

// SandboxVariable is set inside Claude Code's own sandbox.
const SandboxVariable = "SANDBOX_RUNTIME"

// placeholders lists where the sandbox around this process has mounted the null
// device. Claude Code's does that to keep a file such as .bashrc from being made,
// and meanwhile everyone outside it sees an empty file there.
func placeholders() (paths []string) {
	mountEscapes := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`)
	mounts, _ := os.ReadFile("/proc/self/mountinfo")
	for mount := range strings.Lines(string(mounts)) {
		const root, point = 3, 4
		if fields := strings.SplitN(mount, " ", point+2); len(fields) > point && fields[root] == "/null" {
			paths = append(paths, mountEscapes.Replace(fields[point]))
		}
	}
	return paths
}
