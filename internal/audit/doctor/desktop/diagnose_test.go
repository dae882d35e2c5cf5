package desktop

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	claude  = "Claude_pzs8sxrjxfjjc"
	chatGPT = "OpenAI.ChatGPT-Desktop_2p2nqsd0c76g0"
)

// event returns an Event 208, or with no code an Event 201.
func event(record int, family, code string) string {
	id := launchFailed
	if code == "" {
		id = processCreated
	}
	return fmt.Sprintf(`<Event xmlns='http://schemas.microsoft.com/win/2004/08/events/event'><System>
<Provider Name='%s'/><EventID>%d</EventID><TimeCreated SystemTime='2026-03-01T10:00:%02d.1234567Z'/><EventRecordID>%[3]d</EventRecordID>
</System><EventData><Data Name='PackageName'>%s</Data><Data Name='ErrorCode'>%s</Data><Data Name='Message'>[LaunchProcess]</Data></EventData></Event>
`, provider, id, record, strings.Replace(family, "_", "_1.2.3.0_x64__", 1), code)
}

// findings diagnoses files with this content, "-" being no file, and returns the findings or the error.
func findings(t *testing.T, acl, events, asked string) string {
	save := func(name, content string) string {
		if content == "-" {
			return ""
		}
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	evidence, err := FromFiles(save("acl.txt", acl), save("log.xml", events))
	if err != nil {
		return err.Error()
	}
	diagnoses, err := evidence.Diagnose(asked)
	if err != nil {
		return err.Error()
	}
	var all []string
	for _, d := range diagnoses {
		all = append(all, string(d.Status)+":"+d.Finding)
	}
	return strings.Join(all, " ")
}

func TestDiagnosis(t *testing.T) {
	denied := event(5, claude, "2147942405")
	for _, c := range []struct{ acl, events, asked, want string }{
		{broken, denied, "", "found:matches-reports"},
		{broken, event(5, claude, "-2147024891"), "", "found:matches-reports"},
		{broken, event(6, claude, "") + denied, "", "found:matches-reports"},
		{healthy, denied, "", "found:access-denied-with-grant"},
		{"-", denied, "", "found:access-denied"},
		{broken, event(6, claude, "0x80070020") + denied, "", "found:sharing-violation"},
		{broken, denied + event(6, claude, "0x80070002"), "", "found:file-not-found"},
		{healthy, event(6, claude, "0x80070057") + event(1, claude, ""), "", "found:other-code"},
		{broken, "<Events/>", "", "found:grant-missing"},
		{broken, "-", "", "found:grant-missing"},
		{broken, strings.Replace(denied, provider, "Another", 1), "", "found:grant-missing"},
		{healthy, "<Events/>", "", "clear:none"},
		{healthy, "\r\n", "", "unknown:incomplete"},
		{healthy, event(6, claude, "") + denied, "", "clear:past-failure"},
		{healthy, "-", "", "unknown:incomplete"},
		{"-", event(6, claude, ""), "", "unknown:incomplete"},
		{healthy, denied, "chatgpt", "clear:none"},
		{chatGPT + "\n" + broken, denied, "", "found:access-denied found:grant-missing"},
		{broken, denied + event(6, chatGPT, ""), claude, "found:matches-reports"},
	} {
		if got := findings(t, c.acl, c.events, c.asked); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestWhatCannotBeJudgedIsRefusedWithItsCause(t *testing.T) {
	denied := event(5, claude, accessDenied)
	for _, c := range []struct{ acl, events, want string }{
		{"", "-", "acl.txt: it is empty"},
		{claude + "\nD:(A;;FA;;;SY", "-", "acl.txt: line 2: the SDDL has no whole entry"},
		{broken + "\n" + grant, "-", "acl.txt: line 2 is neither SDDL"},
		{broken + "\n" + healthy, "-", "acl.txt: line 2: a second ACL"},
		{"C:\\x NT AUTHORITY\\SYSTEM:(OI)(CI)(F)\n  BUILTIN\\Administrators:(F)", "-", "acl.txt: line 1 is neither SDDL"},
		{"-", "Id : 208", "log.xml: there is no <Event>"},
		{"-", denied[:200], "log.xml: the event at line 1"},
		{"-", denied + event(6, claude, "denied"), "the event at line 4: its ErrorCode"},
		{"-", strings.Replace(denied, "PackageName", "Other", 1), "it has no PackageName"},
		{broken, denied + event(6, chatGPT, ""), "name one of " + claude},
		{healthy, event(5, "Other.App_8wekyb3d8bbwe", accessDenied), "all of other packages"},
		{"Other.App_8wekyb3d8bbwe\n" + healthy, "", "found no folder or event"},
	} {
		if got := findings(t, c.acl, c.events, ""); !strings.Contains(got, c.want) {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func TestFilesAsWindowsToolsSaveThem(t *testing.T) {
	events := event(1, claude, "") + event(2, claude, accessDenied)
	for name, e := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with a mark": unicode.UTF8BOM,
		"PowerShell":        unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"icacls":            unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"big-endian":        unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		encode := func(text string) string {
			encoded, err := e.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			if err != nil {
				t.Fatal(err)
			}
			return encoded
		}
		for _, c := range [][2]string{
			{"O:SYG:SY" + broken + "\n", events},
			{claude + "\n" + broken + "\n" + claude + "\\LocalState\n" + healthy + "\n", "<?xml version=\"1.0\" encoding=\"UTF-16\"?>\n<Events>" + events + "</Events>"},
			{`D:\Packages\` + claude + "\n" + broken, "Event ID: 208\nEvent Xml:\n" + events},
		} {
			if got := findings(t, encode(c[0]), encode(c[1]), ""); got != "found:matches-reports" {
				t.Errorf("%s, %q: %s", name, c[0], got)
			}
		}
	}
}

func FuzzSavedFiles(f *testing.F) {
	f.Add([]byte(event(1, claude, accessDenied)))
	f.Add([]byte(claude + "\r\n" + healthy))
	f.Fuzz(func(t *testing.T, data []byte) {
		var e Evidence
		e.ACLs, e.ACLFault = parseSaved(decode(data))
		e.Events, e.LogFault = parseEvents(decode(data))
		diagnoses, _ := e.Diagnose("")
		for _, d := range diagnoses {
			if d.Status == Clear && (e.ACLFault != nil || e.LogFault != nil) {
				t.Fatalf("clear, with something unread: %+v", d)
			}
		}
	})
}
