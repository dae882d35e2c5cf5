package source

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strings"
)

// Declares reports whether the file declares a symbol: Name, or Type.Member. An error means that it cannot tell.
func (f *File) Declares(symbol string) (bool, error) {
	owner, name, qualified := strings.Cut(symbol, ".")
	if !qualified {
		owner, name = "", symbol
	}
	switch {
	case !strings.Contains(f.Text, name):
		return false, nil
	case f.Unclosed:
		return false, ErrUnclosed
	case f.Language == Go:
		return f.goDeclares(owner, name)
	case f.Language == Python:
		return f.pythonDeclares(owner, name), nil
	}
	forms, known := declarations[f.Language]
	if !known {
		forms = commonDeclarations
	}
	spans := [][]int{{0, len(f.Code)}}
	if qualified {
		spans = nil
		for _, m := range about(ownerForm, owner).FindAllStringIndex(f.Code, -1) {
			spans = append(spans, []int{m[1] - 1, f.Closing(m[1] - 1)})
		}
		forms = append(slices.Clone(forms), fieldForm)
	}
	declaration := about(strings.Join(forms, "|"), name)
	if slices.ContainsFunc(spans, func(s []int) bool { return declaration.MatchString(f.Code[s[0]:s[1]]) }) {
		return true, nil
	}
	if !known && about(`\bNAME\b`, name).MatchString(f.Code) {
		return false, ErrUnknownLanguage
	}
	return false, nil
}

func about(form, name string) *regexp.Regexp {
	return regexp.MustCompile("(?m)" + strings.ReplaceAll(form, "NAME", regexp.QuoteMeta(name)))
}

const (
	ownerForm  = `\b(?:class|interface|enum|namespace|struct|trait|mod|type|const|object|impl\b[^{;]*?)\s+NAME\b[^{;]*\{`
	fieldForm  = `(?:^|[{;,])[ \t]*(?:(?:pub|public|private|protected|static|readonly)\s+)*NAME\??\s*(?::|=[^=])`
	parameters = `\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`
)

var declarations = map[*Language][]string{
	JavaScript: {
		`\b(?:function\s*\*\s*|(?:function|class|interface|enum|namespace|const|let|var)\s+)NAME(?:[^\w$]|$)`,
		`\btype\s+NAME\s*[=<]`,
		`\bexports\.NAME\s*=[^=]`,
		`(?:^|[{};,])[ \t]*(?:(?:public|private|protected|static|async|get|set|override)\s+)*\*?NAME\s*(?:<[^()]*>)?` + parameters + `\s*(?::[^{;=]*)?\{`,
	},
	Rust: {`\b(?:fn|struct|enum|union|trait|type|const|static(?:\s+mut)?|mod|macro_rules!)\s+NAME\b`},
}

var commonDeclarations = []string{
	`\b(?:class|struct|enum|interface|record|object|trait|fun|func|function|def|module|message|define)\s+NAME\b`,
	`\bNAME\s*` + parameters + `[\w\s,]*\{`,
}

func (f *File) goDeclares(owner, name string) (bool, error) {
	parsed, err := parser.ParseFile(token.NewFileSet(), "", f.Text, parser.SkipObjectResolution)
	if err != nil {
		return false, errors.New("it does not parse")
	}
	found := false
	declare := func(in string, names ...*ast.Ident) {
		found = found || (owner == "" || owner == in) && slices.ContainsFunc(names, func(n *ast.Ident) bool { return n.Name == name })
	}
	var inType string
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			declare(receiverOf(n), n.Name)
			return false
		case *ast.ValueSpec:
			declare("", n.Names...)
			return false
		case *ast.TypeSpec:
			declare("", n.Name)
			inType = n.Name.Name
		case *ast.Field:
			if owner != "" {
				declare(inType, n.Names...)
			}
			return false
		}
		return true
	})
	return found, nil
}

func receiverOf(function *ast.FuncDecl) (name string) {
	if function.Recv == nil || len(function.Recv.List) == 0 {
		return ""
	}
	ast.Inspect(function.Recv.List[0].Type, func(node ast.Node) bool {
		if ident, ok := node.(*ast.Ident); ok && name == "" {
			name = ident.Name
		}
		return true
	})
	return name
}

var pythonScope = regexp.MustCompile(`^(?:async\s+)?(def|class)\s+([\pL\pN_]+)`)

func (f *File) pythonDeclares(owner, name string) bool {
	declaration := about(`\A(?:(?:async\s+)?(?:def|class|type)\s+NAME[\s(:\[]|NAME\s*(?::|=[^=]))`, name)
	statements := f.Statements()
	return slices.ContainsFunc(statements, func(s Statement) bool {
		if !declaration.MatchString(f.Code[s.Start:s.End]) {
			return false
		}
		for s.Parent >= 0 {
			s = statements[s.Parent]
			if scope := pythonScope.FindStringSubmatch(f.Code[s.Start:s.End]); scope != nil {
				return scope[1] == "class" && (owner == "" || owner == scope[2])
			}
		}
		return owner == ""
	})
}
