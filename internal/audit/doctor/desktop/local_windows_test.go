package desktop

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"
)

// scratch returns this machine, with a folder of packages that the test made.
func scratch(t *testing.T) local {
	machine, err := Local()
	if err != nil {
		t.Fatal(err)
	}
	m := machine.(local)
	m.packages = t.TempDir()
	if err := os.Mkdir(filepath.Join(m.packages, claude), 0o700); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestWindowsSpellsAnACLToTheSameEffect(t *testing.T) {
	for sddl, want := range lacking {
		t.Run(sddl, func(t *testing.T) {
			descriptor, err := windows.SecurityDescriptorFromString(sddl)
			if underWine() && (err != nil || strings.Contains(sddl, "NO_ACCESS_CONTROL")) {
				t.Skip("Wine knows neither conditions nor a null ACL")
			} else if err != nil {
				t.Fatal(err)
			}
			acl, err := ParseSDDL(descriptor.String())
			if got := strings.Join(acl.Lacking(), " "); err != nil || got != want {
				t.Errorf("%s: %q, %v; want %q", descriptor, got, err, want)
			}
		})
	}
}

func TestARealFolderIsDiagnosed(t *testing.T) {
	diagnoses, err := FromMachine(t.Context(), scratch(t)).Diagnose(claude)
	if err != nil || len(diagnoses) != 1 || diagnoses[0].ACL == "" || diagnoses[0].NotRead != nil {
		t.Fatalf("%+v, %v", diagnoses, err)
	}
}

func TestARealFolderTakesTheGrantAndLosesIt(t *testing.T) {
	me, err := windows.GetCurrentProcessToken().GetTokenUser()
	if err != nil {
		t.Fatal(err)
	}
	descriptor, err := windows.SecurityDescriptorFromString("D:P(A;OICI;FA;;;" + me.User.Sid.String() + ")")
	if err != nil {
		t.Fatal(err)
	}
	saved, err := ParseSDDL(descriptor.String())
	if err != nil {
		t.Fatal(err)
	}
	lab := Lab{Machine: scratch(t)}
	for _, acl := range []ACL{saved, saved.granted(), saved} {
		err := lab.apply(claude, acl)
		if underWine() && err != nil && strings.Contains(err.Error(), "was given") {
			t.Skip("Wine keeps only a Unix mode:", err)
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

func underWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func TestThisProcessIsListedUnderItsOwnPackageAlone(t *testing.T) {
	me := uint32(os.Getpid())
	for family, want := range map[string]bool{familyOf(me): true, "None_0000000000000": false} {
		processes, err := scratch(t).Processes(family)
		if err != nil || slices.ContainsFunc(processes, func(p Process) bool { return p.ID == me }) != want {
			t.Errorf("%q: %v, %v", family, processes, err)
		}
	}
}

func TestOnlyAVisibleWindowCounts(t *testing.T) {
	runtime.LockOSThread() // the windows end with this thread
	create := windows.NewLazySystemDLL("user32.dll").NewProc("CreateWindowExW")
	const visible = 0x10000000
	for _, style := range []uintptr{0, visible} {
		window, _, err := create.Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, style, 0, 0, 10, 10, 0, 0, 0, 0)
		if window == 0 {
			t.Skip("there is no desktop:", err)
		}
		if owners, err := windowOwners(); err != nil || owners[uint32(os.Getpid())] != (style == visible) {
			t.Errorf("with style %#x: %v, %v", style, owners, err)
		}
	}
}
