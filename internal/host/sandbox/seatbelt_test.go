package sandbox

import (
	"strings"
	"testing"
)

func macSpec(workspace string) Spec {
	return Spec{
		Dir: "/Users/a/state/box", Workspace: workspace, GitDir: workspace + "/.git", GitCommonDir: workspace + "/.git",
		Mounts:          []Mount{{Path: "/Users/a/go", Access: CopyOnWrite}, {Path: "/Users/a", Access: Hidden}},
		ProtectedPlaces: []string{".ci/x"},
	}
}

func TestSeatbeltRulesComeInOrder(t *testing.T) {
	command := Command{ReadOnly: true, Mask: []string{"/Users/a/w/.env"}, Opened: []string{"/Users/a/w/o"}}
	profile, err := seatbeltProfile(macSpec("/Users/a/w"), command, []int{8080})
	if err != nil {
		t.Fatal(err)
	}
	const unopened = ` (require-not (subpath "/Users/a/w/o"))))`
	rest, found := profile, false
	for _, rule := range []string{
		`(deny default)`,
		`(allow network-outbound (remote ip "localhost:8080"))`,
		`(deny file-read* file-write* file-link (subpath "/Users/a"))`,
		`(deny file-write* file-link (subpath "/Users/a/go"))`,
		`(allow file-read* file-write* file-link (subpath "/Users/a/w"))`,
		`(deny file-write* file-link (require-all (regex "^/Users/a/w/(.*/)?\\.[cC][iI]/[xX](/|$)")` + unopened,
		`(deny file-write-create file-write-unlink (require-all (regex "^/Users/a/w/(.*/)?\\.[cC][iI]$")` + unopened,
		`(allow file-write* file-link (regex "^/Users/a/w/\\.git/"))`,
		`(deny file-write* file-link (require-all (regex "^/Users/a/w/\\.git/[hH][oO][oO][kK][sS](/|$)")` + unopened,
		`(deny file-read-data (require-all (subpath "/Users/a/w/.env")` + unopened,
		`(deny file-write* (subpath "/Users/a/w"))`,
	} {
		if _, rest, found = strings.Cut(rest, rule+"\n"); !found {
			t.Fatalf("missing or out of order: %s\n%s", rule, profile)
		}
	}
	if strings.Contains(profile, "(remote ip)") {
		t.Error("the network is open")
	}
}

func TestSeatbeltPathsCannotAddRules(t *testing.T) {
	profile, err := seatbeltProfile(macSpec(`/w\")) (allow default) ;`), Command{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	unescaped := strings.NewReplacer(`\\`, "", `\"`, "").Replace(profile)
	for i, part := range strings.Split(unescaped, `"`) {
		if outsideStrings := i%2 == 0; outsideStrings && strings.Contains(part, "allow default") {
			t.Fatalf("a path became a rule:\n%s", profile)
		}
	}
	if _, err := seatbeltProfile(macSpec("/w\n"), Command{}, nil); err == nil {
		t.Error("a control character was accepted")
	}
}
