package source

import (
	"errors"
	"go/parser"
	"go/token"
	"regexp"
	"strconv"
	"strings"
)

// An Import is one module that a file uses.
type Import struct {
	// Module is in the language's own spelling. `from a import b` gives "a.b", since b may be a module.
	Module string
	Line   int
}

var importReaders = map[*Language]func(*File) ([]Import, error){
	Go: goImports, Python: pythonImports, JavaScript: scriptImports, Rust: rustImports,
}

// ErrUnknownLanguage is the error for program text that this package cannot read far enough.
var ErrUnknownLanguage = errors.New("its language is not one that Writ reads")

// Imports returns what the file imports by a literal name. A file that is no program imports nothing.
func (f *File) Imports() ([]Import, error) {
	read, known := importReaders[f.Language]
	switch {
	case f.Language == likeC:
		return nil, ErrUnknownLanguage
	case !known:
		return nil, nil
	case f.Unclosed:
		return nil, ErrUnclosed
	}
	return read(f)
}

func goImports(f *File) ([]Import, error) {
	files := token.NewFileSet()
	parsed, err := parser.ParseFile(files, "", f.Text, parser.ImportsOnly|parser.SkipObjectResolution)
	if err != nil {
		return nil, errors.New("its imports do not parse")
	}
	var imports []Import
	for _, spec := range parsed.Imports {
		module, err := strconv.Unquote(spec.Path.Value)
		if err != nil {
			return nil, err
		}
		imports = append(imports, Import{module, files.PositionFor(spec.Pos(), false).Line})
	}
	return imports, nil
}

var errEscaped = errors.New("the name of an import is written with escapes")

// quoted returns the string whose opening quote is at an offset, and the offset after it.
func (f *File) quoted(open int) (string, int) {
	mark := f.Code[open : open+1]
	if triple := strings.Repeat(mark, 3); strings.HasPrefix(f.Code[open:], triple) {
		mark = triple
	}
	start := open + len(mark)
	length := strings.Index(f.Code[start:], mark)
	if length < 0 {
		return "", start
	}
	return f.Text[start : start+length], start + length + len(mark)
}

var (
	pythonStatement = regexp.MustCompile(`\b(?:from\b([\pL\pN_. \t\f]+?))?\bimport\b[ \t\f]*(\([^)]*\)?|[^\n;]*)`)
	pythonDynamic   = regexp.MustCompile(`\b(?:import_module|__import__)\s*\(\s*(?:name\s*=\s*)?[rRuUfF]?["']`)
	pythonPackage   = regexp.MustCompile(`^\s*,\s*(?:package\s*=\s*)?["']`)
	pythonAlias     = regexp.MustCompile(`\sas\s+\S+\s*$`)
)

func pythonImports(f *File) (imports []Import, err error) {
	code := strings.ReplaceAll(f.Code, "\\\n", "  ")
	for _, m := range pythonStatement.FindAllStringSubmatchIndex(code, -1) {
		from, names := "", code[m[4]:m[5]]
		if m[2] >= 0 {
			from = Squeeze(code[m[2]:m[3]])
		}
		if strings.HasPrefix(names, "(") != strings.HasSuffix(names, ")") {
			return nil, errors.New("a list of imports is not closed")
		}
		for name := range strings.SplitSeq(strings.Trim(names, "()"), ",") {
			switch name = Squeeze(pythonAlias.ReplaceAllString(name, "")); {
			case name == "":
				continue
			case name == "*":
				name = from
			case strings.Trim(from, ".") == "":
				name = from + name
			default:
				name = from + "." + name
			}
			imports = append(imports, Import{name, f.Line(m[0])})
		}
	}
	for _, m := range pythonDynamic.FindAllStringIndex(code, -1) {
		module, end := f.quoted(m[1] - 1)
		if gap := pythonPackage.FindString(code[end:]); gap != "" && strings.HasPrefix(module, ".") {
			anchor, _ := f.quoted(end + len(gap) - 1)
			for ; strings.HasPrefix(module, ".."); module = module[1:] {
				anchor = anchor[:max(0, strings.LastIndex(anchor, "."))]
			}
			module = anchor + module
		}
		if strings.Contains(module, `\`) {
			return nil, errEscaped
		}
		imports = append(imports, Import{module, f.Line(m[0])})
	}
	return imports, nil
}

var scriptImport = regexp.MustCompile("(?:\\b(?:from|import)|\\b(?:import|require)\\s*(?:\\?\\.\\s*)?\\()\\s*[\"'`]")

func scriptImports(f *File) (imports []Import, err error) {
	for _, m := range scriptImport.FindAllStringIndex(f.Code, -1) {
		module, _ := f.quoted(m[1] - 1)
		if strings.Contains(module, `\`) {
			return nil, errEscaped
		}
		// In markup, `from "x"` can be prose. A string's inside would have been blanked.
		if module != "" && !strings.Contains(module, "\n") {
			imports = append(imports, Import{module, f.Line(m[1] - 1)})
		}
	}
	return imports, nil
}

var (
	rustUse   = regexp.MustCompile(`\b(?:use|extern\s+crate)\b([\w\s:{},*#$]+);`)
	rustPiece = regexp.MustCompile(`\bas\s+\w+|(?:r#)?\w+|[{},]`)
)

// rustImports flattens trees such as `use a::{b, c::{self, d}}`.
func rustImports(f *File) (imports []Import, err error) {
	for _, m := range rustUse.FindAllStringSubmatchIndex(f.Code, -1) {
		var path []string
		groups, pending := []int{0}, false // the length of path at each open brace
		for _, piece := range rustPiece.FindAllString(f.Code[m[2]:m[3]]+",", -1) {
			switch {
			case piece == "{":
				groups = append(groups, len(path))
			case piece == "," || piece == "}":
				if pending {
					imports = append(imports, Import{strings.TrimSuffix(strings.Join(path, "::"), "::self"), f.Line(m[0])})
				}
				if piece == "}" && len(groups) > 1 {
					groups = groups[:len(groups)-1]
				}
				path, pending = path[:groups[len(groups)-1]], false
			case len(strings.Fields(piece)) == 1:
				path, pending = append(path, strings.TrimPrefix(piece, "r#")), true
			}
			if len(path) > maxNesting {
				return nil, errors.New("a use declaration is nested too deeply")
			}
		}
	}
	return imports, nil
}
