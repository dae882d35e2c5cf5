package objection

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/agent/internal/files"
)

// A Survey is what an agent's own rules could match in a command. It errs
// towards more, as a match only ever stops something.
type Survey struct {
	Texts         []string   // each script, and each simple command in it
	Commands      [][]string // the words of each simple command
	Reads, Writes []string   // the absolute paths that they name

	home string
	dirs []string // where the script starts, and where it changes to
}

// The agents look through a wrapper, and know some programs to take files.
var (
	wrappers = strings.Fields("builtin command doas env exec ionice nice noglob nohup setsid stdbuf sudo time timeout watch xargs")
	readers  = strings.Fields("awk base64 cat cmp cp cut diff grep head hexdump jq less more mv nl od paste rg sed sort strings tac tail uniq wc xxd")
	writers  = strings.Fields("mkdir mv rm rmdir tee touch truncate")
)

// Shells are the programs that take a script as an argument.
var Shells = strings.Fields("bash dash eval ksh sh zsh")

// These keep the survey of a contrived command small.
const (
	maxNesting = 4
	maxWrapped = 12
	maxDirs    = 8
)

// NewSurvey reads scripts that start in dir.
func NewSurvey(dir, home string, scripts []string) *Survey {
	s := &Survey{home: home, dirs: []string{dir}}
	for _, script := range scripts {
		s.script(script, 0)
	}
	return s
}

func (s *Survey) script(text string, nesting int) {
	s.Texts = append(s.Texts, strings.TrimSpace(text))
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";&|(){}`\n", r) }) {
			s.command(strings.Fields(part), maxNesting)
		}
		return
	}
	for node := range syntax.Preorder(file) {
		switch node := node.(type) {
		case *syntax.CallExpr:
			s.Texts = append(s.Texts, Source(text, node))
			var words []string
			for _, word := range node.Args {
				words = append(words, Unquoted(text, word.Parts))
			}
			s.command(words, nesting)
		case *syntax.DeclClause:
			s.command(strings.Fields(Source(text, node)), nesting)
		case *syntax.Redirect:
			if target := Unquoted(text, node.Word.Parts); node.Op == syntax.RdrIn {
				s.Reads = append(s.Reads, s.paths(target)...)
			} else if node.Op != syntax.DplOut && strings.Contains(node.Op.String(), ">") {
				s.Writes = append(s.Writes, s.paths(target)...)
			}
		}
	}
}

// command notes a simple command. Any of a wrapper's words may start another.
func (s *Survey) command(words []string, nesting int) {
	for i := range min(len(words), maxWrapped) {
		program, args := filepath.Base(words[i]), words[i+1:]
		s.note(words[i:])
		if program != words[i] {
			s.note(append([]string{program}, args...))
		}
		s.files(program, args)
		if slices.Contains(Shells, program) && nesting < maxNesting {
			for _, arg := range args {
				s.script(arg, nesting+1)
			}
			break
		}
		if !slices.Contains(wrappers, filepath.Base(words[0])) {
			break
		}
	}
}

func (s *Survey) note(words []string) {
	s.Commands, s.Texts = append(s.Commands, words), append(s.Texts, strings.Join(words, " "))
}

func (s *Survey) files(program string, args []string) {
	inPlace := program == "sed" && slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-i") || strings.HasPrefix(arg, "--in-place")
	})
	for i, arg := range args {
		if strings.HasPrefix(arg, "-") {
			continue
		}
		if program == "cd" && len(s.dirs) < maxDirs {
			s.dirs = append(s.dirs, s.paths(arg)...)
		}
		if slices.Contains(readers, program) {
			s.Reads = append(s.Reads, s.paths(arg)...)
		}
		if slices.Contains(writers, program) || inPlace || program == "cp" && i == len(args)-1 {
			s.Writes = append(s.Writes, s.paths(arg)...)
		}
	}
}

// paths lists what a word could name.
func (s *Survey) paths(word string) (paths []string) {
	if files.StartsAtHome(word) {
		return []string{filepath.Join(s.home, word[1:])}
	}
	for _, dir := range s.dirs {
		paths = append(paths, files.Resolve(dir, word))
	}
	return paths
}

// Unquoted takes the quotes off a word, and leaves its expansions as written.
func Unquoted(text string, parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(strings.ReplaceAll(part.Value, `\`, ""))
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(Unquoted(text, part.Parts))
		default:
			word.WriteString(Source(text, part))
		}
	}
	return word.String()
}

// Source returns a node as it was written.
func Source(text string, node syntax.Node) string {
	end := min(node.End().Offset(), uint(len(text)))
	return text[min(node.Pos().Offset(), end):end]
}
