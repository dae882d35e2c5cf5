package sandbox

import (
	"errors"
	"os"
	"os/exec"
	"strings"
)

// unavailable adds the likeliest remedy to the reason why a box did not start.
func unavailable(cause error) error {
	return &UnavailableError{Cause: cause, Remedy: remedy(cause, os.ReadFile)}
}

func remedy(cause error, read func(path string) ([]byte, error)) string {
	says := func(words string) bool { return strings.Contains(strings.ToLower(cause.Error()), words) }
	exists := func(path string) bool { _, err := read(path); return err == nil }
	sysctl := func(name string) string {
		value, _ := read("/proc/sys/" + name)
		return strings.TrimSpace(string(value))
	}
	denied := says("namespace") || says("not permitted") || says("permission denied")

	switch {
	case errors.Is(cause, exec.ErrNotFound):
		return "Install the bubblewrap package, for example with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`."
	case says("landlock") || says("seccomp") || says("not implemented"):
		return "The box needs Linux 5.19 or newer, with Landlock among its security modules (the `lsm=` boot option)."
	case !denied:
		return ""
	case exists("/.dockerenv") || exists("/run/.containerenv"):
		return "This container forbids namespaces. Start it with `--security-opt seccomp=unconfined " +
			"--security-opt apparmor=unconfined --security-opt systempaths=unconfined`."
	case sysctl("kernel/apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces here. Put `abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }` " +
			"in /etc/apparmor.d/bwrap, in place of any other profile for bwrap, and run `sudo systemctl reload apparmor`."
	case sysctl("kernel/unprivileged_userns_clone") == "0":
		return "Allow user namespaces with `sudo sysctl kernel.unprivileged_userns_clone=1`."
	case sysctl("user/max_user_namespaces") == "0":
		return "Allow user namespaces with `sudo sysctl user.max_user_namespaces=10000`."
	}
	return "The box needs unprivileged user namespaces, and a bubblewrap that is not setuid."
}
