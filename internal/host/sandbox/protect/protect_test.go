package protect

import "testing"

func TestProtects(t *testing.T) {
	main := Rules{
		Workspace: "/.husky/w", GitDir: "/.husky/w/.git", GitCommonDir: "/.husky/w/.git",
		Places: []string{".husky", ".claude/skills"}, Unwatched: []string{"build"}, Opened: []string{"/.husky/w/.husky/opened"},
	}.With("/.husky/w/tools/hooks")
	linked := main
	linked.GitDir += "/worktrees/own"
	for _, c := range []struct {
		rules Rules
		want  bool
		names []string
	}{
		{main, true, []string{
			".husky", "a/.HUSKY/b", ".claude/s\u212Aills", ".claude/skills/build/a", "BUILD/.husky", "build/a/.git", "Tools/hooks/a",
			".husky/OPENED", "HEAD", ".git", ".git/Config", ".git/hooks/a", ".git/worktrees/own/HEAD",
		}},
		{main, false, []string{".huskyx", ".claude", "build/.husky", ".husky/opened", "tools/hooks2", "a/HEAD", ".git/index", ".git/refs/heads/config"}},
		{linked, true, []string{".git/HEAD", ".git/index.lock", ".git/logs/HEAD", ".git/worktrees/other/HEAD", ".git/worktrees/own/commondir"}},
		{linked, false, []string{".git/refs/heads/a", ".git/objects/ab", ".git/worktrees/own/index"}},
	} {
		for _, name := range c.names {
			if got := c.rules.Protects(main.Workspace + "/" + name); got != c.want {
				t.Errorf("%s with git in %s: got %v", name, c.rules.GitDir, got)
			}
		}
	}
}

func TestOnlyTrackingDiffers(t *testing.T) {
	const (
		base   = "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = a\\\n\tb\n"
		branch = "[branch \"a/b\"]\n"
	)
	for after, want := range map[string]bool{
		base: true,
		base + branch + "\tremote = origin\n\tmerge = refs/heads/a\n": true,
		base + branch + "\tremote = .\n":                              true,

		"":                                    false,
		base + "\tremote = origin\n":          false,
		base + branch + "\tremote = folder\n": false,
		base + branch + "\tmergeoptions = -s x\n":           false,
		base + "[branch \"a\"] [core] pager = x\n":          false,
		base + branch + "\tmerge = refs/a\\\n[core]\n":      false,
		base + branch + "\tmerge = refs/a\r[core]pager=x\n": false,
		"[core]\n" + branch + base[len("[core]\n"):]:        false,
		base[:len(base)-len("\tb\n")] + "\n\tb\n":           false,
		base[:len(base)-len("\tb\n")] + branch + "\tb\n":    false,
	} {
		if got := onlyTrackingDiffers(base, after); got != want {
			t.Errorf("%q: got %v", after, got)
		}
	}
}

func TestRunsNothing(t *testing.T) {
	for todo, want := range map[string]bool{"pick 1 exec\n# exec a\n": true, "pick 1\n exec a": false, "x\ta\n": false} {
		if got := runsNothing("", todo); got != want {
			t.Errorf("%q: got %v", todo, got)
		}
	}
}
