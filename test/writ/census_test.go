package writ_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/audit/census/codebook"
	"github.com/writ/writ/internal/host/github"
	"github.com/writ/writ/internal/host/github/githubtest"
	"github.com/writ/writ/internal/writtest"
)

func TestACensusFromRegistrationToReport(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	land := func(number int, subject string) github.Pull {
		p.write("src/app.py", subject)
		p.git("add", "-A")
		p.git("commit", "-qm", subject+"\n\nCo-authored-by: Claude <noreply@anthropic.com>")
		return github.Pull{Number: number, Base: "main", Head: "final", MergeCommit: p.git("rev-parse", "HEAD"), MergedAt: time.Now().Add(time.Hour)}
	}
	p.git("branch", "-M", "main")
	start := p.git("rev-parse", "HEAD")
	approved, unreviewed := land(1, "Approved"), land(2, "=cmd|<script>\x1b[2J")
	approved.Reviews = []github.Review{{Author: &github.Actor{Login: "reviewer", Type: "User"}, State: github.Approved, Commit: "final", Submitted: time.Now()}}
	lost := github.Pull{Number: 3, Base: "main", MergeCommit: "gone", MergedAt: approved.MergedAt}
	server := githubtest.Serve(t, "acme/app", []string{"main"}, []github.Pull{approved, unreviewed, lost})

	terms := []string{"--repo", "acme/app", "--since", start}
	census := func(exit int, want string, more ...string) {
		t.Helper()
		out := p.Run("", "writ", slices.Concat([]string{"census", "--api", server.URL}, terms, more)...)
		if out.Exit != exit || !strings.Contains(out.Stdout+out.Stderr, want) {
			t.Fatalf("with %v, want %d and %q: %+v", more, exit, want, out)
		}
	}
	census(2, "no token")
	if out := p.Run("", "writ", "census", "--repo", "acme/app", "--api", "https://me:made-up@localhost/"); !strings.Contains(out.Stderr, "no credentials") || strings.Contains(out.Stderr, "made-up") {
		t.Errorf("an address with a password: %+v", out)
	}
	p.Env = append(p.Env, "GH_ENTERPRISE_TOKEN="+githubtest.Token)
	census(1, "[method rejected] Only 2 of the 3 pull requests")
	census(0, "[exploratory]", "--min-coverage", "60")

	register := append([]string{"census", "register"}, terms...)
	p.Writ(append(register, "--min-coverage", "66")...)
	if out := p.Run("", "writ", append(register, "--min-coverage", "10")...); out.Exit != 1 || len(p.List("log", "--type", "census")) != 1 {
		t.Errorf("the bar was lowered: %+v", out)
	}
	census(2, "registered with a least coverage of 66%", "--min-coverage", "60")
	census(1, "[exploratory]", "--sample", "1")
	census(0, "Of 2 agent-marked commits with code, 1 (50.0%) landed without", "--max-unreviewed", "50")
	census(1, "above the 49.9%", "--max-unreviewed", "49.9")

	// The same rules, as an editor on Windows saves them.
	p.write("ours.yaml", "\uFEFF# Ours\r\n"+strings.ReplaceAll(p.Writ("census", "codebook"), "\n", "\r\n"))
	census(0, "[registered]", "--codebook", "ours.yaml")
	p.write("ours.yaml", strings.Replace(string(codebook.Default), "addresses:", "adresses:", 1))
	census(2, "ours.yaml:9", "--codebook", "ours.yaml")

	saved := func(folder, name string) string {
		data, err := os.ReadFile(filepath.Join(p.Project, folder, name))
		writtest.Must(t, err)
		return string(data)
	}
	census(0, "report.html", "--follow", "-o", "first")
	writtest.Must(t, os.RemoveAll(filepath.Join(p.State(), "census")))
	p.Env = append(p.Env, "TZ=Pacific/Auckland", "LANG=de_DE.UTF-8")
	census(0, `"standing":"registered"`, "--follow", "-o", "second", "--json")
	for _, name := range []string{"census.json", "commits.csv", "codebook.yaml", "report.html"} {
		if text := saved("first", name); text != saved("second", name) || strings.Contains(text, "\x1b") {
			t.Errorf("%s differs between runs, or would drive a terminal", name)
		}
	}
	if page := saved("first", "report.html"); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") || !strings.Contains(page, "<svg") {
		t.Errorf("the page is:\n%s", page)
	}
	rows, err := csv.NewReader(strings.NewReader(saved("first", "commits.csv"))).ReadAll()
	if err != nil || len(rows) != 3 || !strings.HasPrefix(rows[2][slices.Index(rows[0], "subject")], "'=cmd") {
		t.Errorf("the dataset is %q: %v", rows, err)
	}
}

func TestACensusNeedsNoSetUp(t *testing.T) {
	p := newPlanner(t, "", "")
	stranger := writtest.NewUser(t)
	if got := stranger.List("census", p.Project)[0]; got["commits"] != 1.0 || got["result"] != "coverage unknown" || got["pr_linked"] != 0.0 || got["classes"] == nil {
		t.Errorf("%v", got)
	}
	if out := stranger.Run("", "writ", "census", p.Project, "--min-coverage", "90"); out.Exit != 2 || !strings.Contains(out.Stderr, "--repo") {
		t.Errorf("a least coverage was met with none known: %+v", out)
	}
	if left, _ := os.ReadDir(stranger.State()); len(left) != 1 {
		t.Errorf("more than a cache was made: %v", left)
	}
	if out := stranger.Run("", "writ", "census", t.TempDir()); out.Exit != 2 || !strings.Contains(out.Stderr, "not a git repository") {
		t.Errorf("%+v", out)
	}
}

func TestACensusVerifiesCompletions(t *testing.T) {
	writtest.Long(t)
	p := newPlanner(t, "", "")
	p.git("commit", "-qam", "Work")
	p.gate(0, "is clear")
	p.Writ("complete")
	p.Writ("anchor", "-o", "../anchor.json")
	completed := p.git("rev-parse", "HEAD^{tree}")
	p.write("src/app.py", "print('never checked')\n")
	p.git("commit", "-qam", "Borrows a note")
	p.git("notes", "--ref", "writ", "copy", completed, "HEAD^{tree}")

	p.expect(0, "0 verified, 0 refused, 2 unverified", "writ", "census")
	p.git("clone", "-q", "--mirror", ".", "../mirror.git")
	for _, path := range []string{".", "src", "../mirror.git"} {
		p.expect(0, "1 verified, 1 refused, 0 unverified", "writ", "census", path, "--anchor", "../anchor.json")
	}
}
