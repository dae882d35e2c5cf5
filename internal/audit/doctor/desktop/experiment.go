package desktop

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	quitLimit   = 2 * time.Minute
	launchLimit = 30 * time.Second
	poll        = time.Second

	opened   = "opened"
	failed   = "failed"
	noWindow = "no-window"
)

// Caveat goes with every experiment's result.
const Caveat = "This is one machine's observation, from one launch in each phase. It is not a proven repair."

// A Phase is one cold launch under one ACL.
type Phase struct {
	Name   string    `json:"name"`
	Began  time.Time `json:"began"`
	ACL    string    `json:"acl"`
	Launch string    `json:"launch,omitzero"` // opened, failed or no-window, once it is scored
	Code   string    `json:"code,omitzero"`   // of the Event 208, if it failed
}

func (p Phase) score() string { return strings.TrimSpace(p.Launch + " " + p.Code) }

var (
	unfinished = Conclusion{Unknown, "unfinished", "The experiment stopped before its last launch.", ""}
	mixed      = Conclusion{Unknown, "inconclusive", "The launches fit no pattern that says whether the grant matters.", ""}
	tracks     = Conclusion{Found, "follows-grant", "The app opened with the grant, was denied access without it, and opened with it again.", ""}
	alwaysOpen = Conclusion{Clear, "always-opened", "The app opened with the grant and without it.", ""}
	neverOpen  = Conclusion{Found, "never-opened", "The app did not open, with the grant or without it.", "Run `writ doctor desktop` to see what the log says."}
)

func conclude(add, remove, restore Phase) Conclusion {
	switch [3]bool{add.Launch == opened, remove.Launch == opened, restore.Launch == opened} {
	case [3]bool{true, true, true}:
		return alwaysOpen
	case [3]bool{}:
		return neverOpen
	case [3]bool{true, false, true}:
		if remove.Code == accessDenied {
			return tracks
		}
	}
	return mixed
}

// Check returns a package's ACL, or why an experiment on it would show nothing or could not be undone.
func (l Lab) Check(ctx context.Context, family string) (ACL, error) {
	saved, err := readACL(l.Machine, l.folderOf(family))
	switch {
	case err != nil:
		return saved, err
	case saved.Lacking() == nil:
		return saved, fmt.Errorf("the folder of %s already has the grant, so there is nothing to add", family)
	case saved.granted().Lacking() != nil:
		return saved, fmt.Errorf("an entry in %s denies what the grant would allow: find out who set it", saved)
	}
	var parent ACL
	if !saved.protected() {
		if parent, err = readACL(l.Machine, l.Machine.Packages()); err != nil {
			return saved, err
		}
	}
	if !saved.inheritsFrom(parent) {
		return saved, fmt.Errorf("the folder's inherited entries are not those of its parent, so any write would change them, which could not be undone; to accept that, run `icacls \"%s\" /inheritance:e`", l.folderOf(family))
	}
	_, err = readLog(ctx, l.Machine)
	return saved, err
}

// Experiment adds the grant, removes it and restores it, with one cold launch
// under each. It then puts the saved ACL back, unless it finished and was told
// to keep the grant. The journal is nil if it never began.
func (l Lab) Experiment(ctx context.Context, family string, keep bool) (j *Journal, err error) {
	lock, err := l.lock()
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if _, err := os.Stat(l.pending()); !errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("an earlier experiment has not put its ACL back: run `writ doctor desktop`")
	}
	saved, err := l.Check(ctx, family)
	if err != nil {
		return nil, err
	}
	j = &Journal{Check: "desktop-experiment", Package: family, Began: time.Now(), Saved: saved.String(), Conclusion: unfinished, File: l.pending()}
	if err := j.write(); err != nil {
		return nil, err
	}
	leave := LeftSaved
	defer func() { err = errors.Join(err, l.finish(j, leave)) }()
	for _, step := range []struct {
		name string
		acl  ACL
	}{{"add", saved.granted()}, {"remove", saved}, {"restore", saved.granted()}} {
		if err := l.phase(ctx, j, step.name, step.acl); err != nil {
			return j, fmt.Errorf("in the %s phase: %w", step.name, err)
		}
	}
	j.Conclusion = conclude(j.Phases[0], j.Phases[1], j.Phases[2])
	j.Detail += " " + Caveat
	if keep {
		leave = LeftGranted
	}
	return j, nil
}

func (l Lab) phase(ctx context.Context, j *Journal, name string, acl ACL) (err error) {
	if err := l.awaitCold(ctx, j.Package); err != nil {
		return err
	}
	j.Phases = append(j.Phases, Phase{Name: name, Began: time.Now(), ACL: acl.String()})
	p := &j.Phases[len(j.Phases)-1]
	if err := j.write(); err != nil {
		return err
	}
	if err := l.apply(j.Package, acl); err != nil {
		return err
	}
	if p.Launch, p.Code, err = l.launch(ctx, j.Package); err != nil {
		return err
	}
	l.Say(name + ": " + p.score())
	return j.write()
}

// awaitCold leaves the quitting to the operator, since the app may hold unsaved work.
func (l Lab) awaitCold(ctx context.Context, family string) error {
	var running []Process
	cold, err := until(ctx, quitLimit, func() (_ bool, err error) {
		told := running != nil
		if running, err = l.Machine.Processes(family); running != nil && !told {
			l.Say("Quit the app, from its tray icon too. Waiting for its processes to end.")
		}
		return running == nil, err
	})
	if err == nil && !cold {
		err = fmt.Errorf("process %d still runs after %v: end it in Task Manager, and run this again", running[0].ID, quitLimit)
	}
	return err
}

// launch scores one launch: a new Event 208 is a failure, and otherwise only a window is a success.
func (l Lab) launch(ctx context.Context, family string) (score, code string, err error) {
	before, err := readLog(ctx, l.Machine)
	if err != nil {
		return "", "", err
	}
	// Setting an ACL walks the whole folder, which leaves time for something to start the app.
	if err := l.awaitCold(ctx, family); err != nil {
		return "", "", err
	}
	if err := l.Machine.Launch(family + "!" + appOf(family).id); err != nil {
		return "", "", err
	}
	score = noWindow
	_, err = until(ctx, launchLimit, func() (bool, error) {
		processes, listErr := l.Machine.Processes(family)
		events, logErr := readLog(ctx, l.Machine)
		old := latest(before, family, launchFailed)
		if e := latest(events, family, launchFailed); e != nil && (old == nil || inOrder(*old, *e) < 0) {
			score, code = failed, e.Code
		} else if slices.ContainsFunc(processes, func(p Process) bool { return p.Window }) {
			score = opened
		}
		return score != noWindow, errors.Join(listErr, logErr)
	})
	if err != nil {
		return "", "", err
	}
	return score, code, nil
}

// until asks again and again, and reports whether the answer was yes within the limit.
func until(ctx context.Context, limit time.Duration, ask func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(limit); ctx.Err() == nil; {
		if yes, err := ask(); yes || err != nil || time.Now().After(deadline) {
			return yes, err
		}
		select {
		case <-ctx.Done():
		case <-time.After(poll):
		}
	}
	return false, context.Cause(ctx)
}
