package desktop

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

type local struct{ packages, windows, system string }

// Local returns this machine.
func Local() (Machine, error) {
	data, dataErr := windows.KnownFolderPath(windows.FOLDERID_LocalAppData, 0)
	root, rootErr := windows.GetSystemWindowsDirectory()
	system, systemErr := windows.GetSystemDirectory()
	return local{filepath.Join(data, "Packages"), root, system}, errors.Join(dataErr, rootErr, systemErr)
}

func (m local) Packages() string { return m.packages }

func (local) ACL(folder string) (string, error) {
	descriptor, err := windows.GetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil {
		return "", err
	}
	return descriptor.String(), nil
}

func (local) SetACL(folder, sddl string) error {
	descriptor, err := windows.SecurityDescriptorFromString(sddl)
	if err != nil {
		return err
	}
	acl, _, aclErr := descriptor.DACL()
	control, _, controlErr := descriptor.Control()
	if err := errors.Join(aclErr, controlErr); err != nil {
		return err
	}
	what := windows.SECURITY_INFORMATION(windows.UNPROTECTED_DACL_SECURITY_INFORMATION)
	if control&windows.SE_DACL_PROTECTED != 0 {
		what = windows.PROTECTED_DACL_SECURITY_INFORMATION
	}
	return windows.SetNamedSecurityInfo(folder, windows.SE_FILE_OBJECT, what|windows.DACL_SECURITY_INFORMATION, nil, nil, acl, nil)
}

func (m local) Log(ctx context.Context) ([]byte, error) {
	query := fmt.Sprintf("/q:*[System[(EventID=%d or EventID=%d)]]", processCreated, launchFailed)
	out, err := exec.CommandContext(ctx, filepath.Join(m.system, "wevtutil.exe"), "qe", channel, query, "/rd:true", "/c:5000", "/f:xml", "/uni:true").Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("wevtutil: %w: %s", err, decode(exit.Stderr))
	}
	return out, err
}

// Launch goes through Explorer as the Start menu does, so that an error's dialog does not hold Writ up.
func (m local) Launch(id string) error {
	explorer := exec.Command(filepath.Join(m.windows, "explorer.exe"), `shell:AppsFolder\`+id)
	if err := explorer.Start(); err != nil {
		return err
	}
	return explorer.Process.Release()
}

var getPackageFamilyName = windows.NewLazySystemDLL("kernel32.dll").NewProc("GetPackageFamilyName")

func (local) Processes(family string) (processes []Process, err error) {
	ids, size := make([]uint32, 1<<16), uint32(0)
	if err := errors.Join(getPackageFamilyName.Find(), windows.EnumProcesses(ids, &size)); err != nil {
		return nil, err
	}
	shown, err := windowOwners()
	for _, id := range ids[:size/4] {
		if familyOf(id) == family {
			processes = append(processes, Process{id, shown[id]})
		}
	}
	return processes, err
}

// familyOf returns "" for a process that has no package, or that this user may not ask about.
func familyOf(id uint32) string {
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, id)
	if err != nil {
		return ""
	}
	defer windows.Close(process)
	var name [128]uint16
	length := uint32(len(name))
	if status, _, _ := getPackageFamilyName.Call(uintptr(process), uintptr(unsafe.Pointer(&length)), uintptr(unsafe.Pointer(&name[0]))); status != 0 {
		return ""
	}
	return windows.UTF16ToString(name[:])
}

// A callback is never freed, so there is only one.
var noteOwner = sync.OnceValue(func() uintptr {
	return windows.NewCallback(func(window windows.HWND, owners *map[uint32]bool) uintptr {
		var id uint32
		if _, err := windows.GetWindowThreadProcessId(window, &id); err == nil && windows.IsWindowVisible(window) {
			(*owners)[id] = true
		}
		return 1
	})
})

// windowOwners returns the processes that show a window.
func windowOwners() (map[uint32]bool, error) {
	owners := map[uint32]bool{}
	// Windows holds the pointer across callbacks, any of which may move the stack.
	var pinner runtime.Pinner
	pinner.Pin(&owners)
	defer pinner.Unpin()
	return owners, windows.EnumWindows(noteOwner(), unsafe.Pointer(&owners))
}
