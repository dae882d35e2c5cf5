package git

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/writ/writ/internal/host/fspath"
)

const branchPrefix = "refs/heads/"

// Head returns the commit that is checked out, and its branch's short name, which
// is empty when detached. An unborn branch comes with [ErrNoCommit].
func (r Repository) Head() (commit, branch string, err error) {
	if commit, branch, ok := r.headFromFiles(); ok {
		return commit, branch, nil
	}
	ctx, cancel := limited()
	defer cancel()
	ref, err := r.git().line(ctx, "", "symbolic-ref", "--quiet", "HEAD")
	if err != nil && !answeredNo(err) {
		return "", "", err
	}
	commit, err = r.git().line(ctx, "", "rev-parse", "--quiet", "--verify", "HEAD")
	if answeredNo(err) {
		err = ErrNoCommit
	}
	return commit, strings.TrimPrefix(ref, branchPrefix), err
}

// headFromFiles answers the usual cases without the cost of starting git.
func (r Repository) headFromFiles() (commit, branch string, ok bool) {
	own, common, ok := StateFolders(r.Dir)
	if !ok || r.InHook {
		return "", "", false
	}
	head := strings.TrimSpace(readPlain(filepath.Join(own, "HEAD")))
	if isID(head) {
		return head, "", true
	}
	branch, ok = strings.CutPrefix(head, "ref: "+branchPrefix)
	ref := branchPrefix + branch
	if !ok || checkRefName(ref) != nil {
		return "", "", false
	}
	if loose := filepath.Join(common, ref); fspath.Exists(loose) {
		commit = strings.TrimSpace(readPlain(loose))
	} else if before, _, found := strings.Cut(readPlain(filepath.Join(common, "packed-refs")), " "+ref+"\n"); found {
		commit = before[strings.LastIndexByte(before, '\n')+1:]
	}
	return commit, branch, isID(commit)
}

// readPlain returns the content of a regular file of a sane size, or nothing.
func readPlain(path string) string {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > MaxRead {
		return ""
	}
	content, _ := io.ReadAll(io.LimitReader(file, MaxRead))
	return string(content)
}

// checkRefName follows git-check-ref-format(1), for full names only.
func checkRefName(name string) error {
	bad := !strings.HasPrefix(name, "refs/") || strings.HasSuffix(name, ".") ||
		strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || strings.ContainsRune("~^:?*[\\\x7f", c) })
	for _, part := range []string{"..", "//", "/.", ".lock/", "@{"} {
		bad = bad || strings.Contains(name, part) || strings.HasSuffix(part, "/") && strings.Contains(name+"/", part)
	}
	if bad {
		return fmt.Errorf("%q is not a ref's full name", name)
	}
	return nil
}

// Ref returns the id that a ref holds, or "" if it is absent. A symbolic ref holds none.
func (r Repository) Ref(name string) (string, error) {
	if err := checkRefName(name); err != nil {
		return "", err
	}
	refs, err := r.matchingRefs(name)
	return refs[name], err
}

// Refs returns, by full name, the refs that begin with prefix, except symbolic ones.
func (r Repository) Refs(prefix string) (map[string]string, error) {
	folder := prefix[:strings.LastIndexByte(prefix, '/')+1]
	if checkRefName(folder+"x") != nil {
		folder = "refs/"
	}
	refs, err := r.matchingRefs(folder)
	for name := range refs {
		if !strings.HasPrefix(name, prefix) {
			delete(refs, name)
		}
	}
	return refs, err
}

func (r Repository) matchingRefs(pattern string) (map[string]string, error) {
	ctx, cancel := limited()
	defer cancel()
	output, err := r.git().run(ctx, "", "for-each-ref", "--format=%(objectname) %(refname) %(symref)", pattern)
	if err != nil {
		return nil, err
	}
	refs := map[string]string{}
	for line := range strings.Lines(output) {
		if parts := strings.Split(line, " "); len(parts) == 3 && parts[2] == "\n" {
			refs[parts[1]] = parts[0]
		}
	}
	return refs, nil
}

// SetRef points a ref at a commit. It replaces a symbolic ref, and leaves that ref's target alone.
func (r Repository) SetRef(name, commit string) error {
	if err := checkRefName(name); err != nil {
		return err
	}
	ctx, cancel := limited()
	defer cancel()
	commit, err := r.Commit(ctx, commit)
	if err != nil {
		return err
	}
	return r.updateRef(ctx, name, commit)
}

// DeleteRef removes a ref, and never what a symbolic one points at.
func (r Repository) DeleteRef(name string) error {
	if err := checkRefName(name); err != nil {
		return err
	}
	ctx, cancel := limited()
	defer cancel()
	return r.updateRef(ctx, "-d", name)
}

// updateRef takes the new id and then, if it matters, the id that the ref must still hold.
func (r Repository) updateRef(ctx context.Context, name string, ids ...string) error {
	git := r.git().withEnv(identity...).withConfig("core.filesRefLockTimeout=2000")
	_, err := git.run(ctx, "", append([]string{"update-ref", "--no-deref", name}, ids...)...)
	return err
}
