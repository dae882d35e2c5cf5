package git

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
)

// Import copies a commit's tree from the repository, hashing every object again,
// and returns its id, for use as a base. The store keeps the last few bases.
func (s *Store) Import(ctx context.Context, commit string) (tree string, err error) {
	if _, tree, err = s.repository.resolve(ctx, commit); err != nil {
		return "", err
	}
	if !slices.Contains(s.kept.Bases, tree) {
		if err := s.sendTree(ctx, s.repository.git(), s.git, tree); err != nil {
			return "", fmt.Errorf("the repository has no true copy of the tree of %s: %w", commit, err)
		}
	}
	if _, err := s.list(ctx, tree); err != nil {
		return "", err
	}
	return tree, s.keep(ctx, tree, "")
}

// beyondBase returns the revisions that reach what a tree has and the last base lacks.
func (s *Store) beyondBase(tree string) []string {
	if len(s.kept.Bases) == 0 {
		return []string{tree}
	}
	return []string{tree, "^" + s.kept.Bases[0]}
}

// sendTree tries first without the last base, which both sides are likely to have.
// A forged object arrives under another name, and so leaves the tree incomplete.
func (s *Store) sendTree(ctx context.Context, from, to runner, tree string) error {
	if part := s.beyondBase(tree); len(part) > 1 && sendObjects(ctx, from, to, part...) == nil && checkWhole(ctx, to, tree) == nil {
		return nil
	}
	if err := sendObjects(ctx, from, to, tree); err != nil {
		return err
	}
	return checkWhole(ctx, to, tree)
}

// Commit returns a commit of the repository with that tree: head if it has it, else
// a new one on top of head, or of nothing if head is empty. It moves no ref, index or file.
func (s *Store) Commit(ctx context.Context, tree, head, message string) (commit string, err error) {
	if err := checkIDs(tree); err != nil {
		return "", err
	}
	var headTree string
	if head != "" {
		if head, headTree, err = s.repository.resolve(ctx, head); err != nil {
			return "", err
		}
	}
	if headTree == tree {
		return head, s.checkCopy(ctx, tree)
	}
	if err := s.sendTree(ctx, s.git, s.repository.git(), tree); err != nil {
		return "", err
	}
	if commit, err = s.repository.commitTree(ctx, tree, head, message); err != nil {
		return "", err
	}
	commit, _, err = s.repository.resolve(ctx, commit) // git writes no object whose name is taken
	return commit, err
}

// checkCopy fails unless the repository truly has what a tree adds to the base.
func (s *Store) checkCopy(ctx context.Context, tree string) error {
	added, err := s.git.run(ctx, "", slices.Concat([]string{"rev-list", "--objects", "--no-object-names"}, s.beyondBase(tree), []string{"--"})...)
	if err != nil {
		return err
	}
	objects := objectReader{git: s.repository.git()}
	defer objects.stop()
	for id := range strings.FieldsSeq(added) {
		if _, err := objects.copy(ctx, io.Discard, id, math.MaxInt64); err != nil {
			return err
		}
	}
	return nil
}

// borrow copies blobs that the repository's index names, and returns which of them the store then has.
func (s *Store) borrow(ctx context.Context, blobs []string) (map[string]bool, error) {
	has := map[string]bool{}
	if len(blobs) == 0 {
		return has, nil
	}
	_ = sendObjects(ctx, s.repository.git(), s.git, blobs...) // what counts is what arrived
	found, err := s.git.run(ctx, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch-check=%(objecttype) %(objectname)")
	for line := range strings.SplitSeq(found, "\n") {
		if id, ok := strings.CutPrefix(line, "blob "); ok {
			has[id] = true
		}
	}
	return has, err
}
