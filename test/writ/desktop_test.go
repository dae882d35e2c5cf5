package writ_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/writ/writ/internal/writtest"
)

func TestDoctorDesktopReadsSavedFiles(t *testing.T) {
	u := writtest.NewUser(t)
	for name, text := range map[string]string{
		"broken":  "Claude_pzs8sxrjxfjjc\r\nD:PAI(A;OICI;FA;;;S-1-5-21-1-2-3-1001)\r\n",
		"healthy": "O:SYG:SYD:AI(A;OICIID;FA;;;SY)(A;OICIID;FA;;;BA)\r\n",
		"hostile": "D:(XA;;FA;;;SY;(x == \"\x1b[2J\"))",
		"quiet":   "<Events></Events>",
		"denied": `<Event><System><Provider Name="Microsoft-Windows-AppModel-Runtime"/><EventID>208</EventID></System><EventData>` +
			`<Data Name="PackageName">Claude_1.2.3.0_x64__pzs8sxrjxfjjc</Data><Data Name="ErrorCode">2147942405</Data></EventData></Event>`,
	} {
		saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		writtest.Must(t, err)
		writtest.Must(t, os.WriteFile(filepath.Join(u.Project, name), saved, 0o600))
	}
	type answer struct {
		exit int
		says string
	}
	answers := map[string]answer{
		"--acl broken --events denied":        {1, "No inheritable Full Control for SYSTEM or Administrators"},
		"--acl broken --events denied --json": {1, `"status":"found","finding":"matches-reports"`},
		"--acl healthy --events quiet":        {0, "clear"},
		"--acl healthy":                       {2, "Did not read the log"},
		"--acl hostile":                       {1, "grant-missing"},
		"--events healthy":                    {2, "healthy: there is no <Event> element"},
		"--acl broken --experiment":           {2, "[acl experiment]"},
		"--acl broken --keep":                 {2, "go with --experiment"},
		"--acl broken notepad":                {2, "not a desktop agent"},
	}
	if runtime.GOOS != "windows" {
		answers["--experiment --yes"] = answer{2, "only on Windows"}
	}
	for args, want := range answers {
		out := u.Run("", "writ", strings.Fields("doctor desktop "+args)...)
		if said := out.Stdout + out.Stderr; out.Exit != want.exit || !strings.Contains(said, want.says) || strings.Contains(said, "\x1b") {
			t.Errorf("%s: %+v", args, out)
		}
	}
}
