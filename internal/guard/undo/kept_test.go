//go:build unix

package undo

import (
	"slices"
	"testing"
)

func (f *fixture) hides(want ...string) {
	f.t.Helper()
	got := f.begin().Secrets
	f.end()
	if !slices.EqualFunc(got, want, func(path, name string) bool { return path == f.path(name) }) {
		f.t.Fatalf("the secrets are %q, want %q", got, want)
	}
}

func TestAStepCannotMoveAFolderOutOfTheSnapshot(t *testing.T) {
	for name, leaveOut := range map[string]func(*fixture){
		"ignored":   func(f *fixture) { f.act("echo dist >> .gitignore; git rm -rq --cached build") },
		"file tool": func(f *fixture) { f.act("echo dist >> .gitignore", ".gitignore"); f.act("git rm -rq --cached build") },
		"crash":     func(f *fixture) { f.act("echo dist >> .gitignore; git rm -rq --cached build"); f.crash() },
		"another run": func(f *fixture) {
			f.act("echo dist >> .gitignore; git rm -rq --cached build")
			f.run = "run-2"
			f.act("true")
			f.run = "run-1"
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.sh(`mkdir -p dist/a/b build; echo work > dist/w; echo hunter2 > dist/a/b/tls.key; echo old > build/x
				git add build; echo build >> .gitignore; git commit -qam build; echo edited > build/x`)
			leaveOut(f)
			f.hides("dist/a/b/tls.key")
			f.act("rm -r dist/w build")
			f.undo(Request{Run: true, ID: "run-1"})
			f.prints("cat dist/w build/x", "work\nedited")
		})
	}
}

func TestAFolderThatTheRunMadeIsLeftOutOnceIgnored(t *testing.T) {
	f := newFixture(t)
	f.act("mkdir dist; echo x > dist/x")
	f.act("echo dist >> .gitignore")
	if f.act("echo bundle > dist/x"); f.stores("bundle") {
		t.Fatal("the store holds the run's own build")
	}
}

func TestASecretIsFollowedIntoALeftOutFolder(t *testing.T) {
	f := newFixture(t)
	f.sh("mkdir -p certs node_modules/a; echo hunter2 > certs/tls.key; echo public > node_modules/a/tls.key")
	f.act("mv certs node_modules/a/b")
	f.hides("node_modules/a/b/tls.key")
	f.restart()
	f.run = "run-2"
	f.hides("node_modules/a/b/tls.key")
	f.act("rm -r node_modules")
	f.hides()
}

func TestEnvFilesNearTheTopOfALeftOutFolder(t *testing.T) {
	f := newFixture(t)
	f.sh(`printf '%s\n' build .next >> .gitignore; mkdir -p build .next/standalone node_modules/a
		touch build/.env build/.env.example build/ca.pem .next/standalone/.env.local node_modules/a/.env`)
	f.hides(".next/standalone/.env.local", "build/.env")
}
