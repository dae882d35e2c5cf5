package codex

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A patchCommand is a shell command that only applies a patch:
//
//	[cd DIR &&] apply_patch <<'END'
type patchCommand struct{ dir, patch string }

// maxPatchCommandLine bounds the text before the here-document.
const maxPatchCommandLine = 1024

// parsePatchCommand recognises a patchCommand. Codex usually applies the patch
// itself, but may leave the command to a shell, so the form counts only where a
// shell would expand nothing and run nothing else.
func parsePatchCommand(command string) (patchCommand, bool) {
	command = strings.TrimLeft(command, " \t\n")
	line, rest, _ := strings.Cut(command, "\n")
	if len(line) > maxPatchCommandLine || !strings.Contains(line, "patch") {
		return patchCommand{}, false
	}

	// Only the first line goes to the shell parser, whose stack has no limit
	// and which would treat a carriage return as a shell does not.
	_, opener, _ := strings.Cut(line, "<<")
	opener = strings.TrimSpace(opener)
	delimiter := strings.Trim(opener, `'"`)
	if !syntax.ValidName(delimiter) || strings.Contains(line, "\r") {
		return patchCommand{}, false
	}
	dir, ok := parsePatchLine(line + "\n" + delimiter + "\n")
	patch, after, closed := strings.Cut("\n"+rest+"\n", "\n"+delimiter+"\n")
	expands := opener == delimiter && strings.ContainsAny(patch, "$`\\")
	if !ok || !closed || expands || strings.Trim(after, " \t\n") != "" || strings.Contains(command, "\x00") {
		return patchCommand{}, false
	}
	return patchCommand{dir: dir, patch: patch}, true
}

// parsePatchLine checks the command with its here-document emptied, and returns
// the folder that it changes to, if any.
func parsePatchLine(script string) (dir string, ok bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil || len(file.Stmts) != 1 {
		return "", false
	}
	stmt := file.Stmts[0]
	if chain, isChain := stmt.Cmd.(*syntax.BinaryCmd); isChain && chain.Op == syntax.AndStmt && inForeground(stmt) {
		cd := literalCall(chain.X)
		if len(cd) != 2 || cd[0] != "cd" || strings.HasPrefix(cd[1], "-") || len(chain.X.Redirs) > 0 {
			return "", false
		}
		dir, stmt = cd[1], chain.Y
	}
	call := literalCall(stmt)
	if len(call) != 1 || call[0] != "apply_patch" && call[0] != "applypatch" || len(stmt.Redirs) != 1 {
		return "", false
	}
	return dir, stmt.Redirs[0].Op == syntax.Hdoc && stmt.Redirs[0].N == nil
}

func inForeground(stmt *syntax.Stmt) bool {
	return !stmt.Background && !stmt.Coprocess && !stmt.Negated
}

// literalCall returns the words of a simple command, or nil if it is anything
// more or if a shell could change one of them.
func literalCall(stmt *syntax.Stmt) []string {
	call, isCall := stmt.Cmd.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 || !inForeground(stmt) {
		return nil
	}
	words := make([]string, len(call.Args))
	for i, arg := range call.Args {
		if words[i] = literal(arg.Parts); words[i] == "" {
			return nil
		}
	}
	return words
}

// literal returns the text of a word that is plain or wholly quoted, else "".
func literal(parts []syntax.WordPart) string {
	if len(parts) != 1 {
		return ""
	}
	switch part := parts[0].(type) {
	case *syntax.Lit:
		if !strings.ContainsAny(part.Value, `~*?[{\`) {
			return part.Value
		}
	case *syntax.SglQuoted:
		if !part.Dollar {
			return part.Value
		}
	case *syntax.DblQuoted:
		if !part.Dollar {
			return literal(part.Parts)
		}
	}
	return ""
}
