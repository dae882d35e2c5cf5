package script

import "strings"

// calls are functions of Python, JavaScript, Ruby and Perl whose first argument says what they reach.
var calls = []struct {
	opening string
	field   func(*Reach) *[]string
}{
	{"system(", commands}, {"popen(", commands}, {"execSync(", commands},
	{"rmtree(", deletes}, {"rm_rf(", deletes}, {"rmSync(", deletes}, {"os.remove(", deletes}, {"unlinkSync(", deletes},
	{"writeFileSync(", writes}, {"File.write(", writes}, {"open(", writes},
}

func commands(r *Reach) *[]string { return &r.Commands }
func deletes(r *Reach) *[]string  { return &r.Deletes }
func writes(r *Reach) *[]string   { return &r.Writes }

// maxCode is the length of the longest code that counts as a one-liner.
const maxCode = 4096

// Code finds the plainest ways in which a one-liner of a general language
// runs a command or changes a file. Unlike the other scanners it proves nothing.
func Code(text, home string) (reach Reach) {
	for _, call := range calls {
		for rest := text[:min(len(text), maxCode)]; strings.Contains(rest, call.opening); {
			_, rest, _ = strings.Cut(rest, call.opening)
			s := scanner{rest: rest}
			expands := s.accept("os.path.expanduser(")
			quote := s.next()
			if quote != '"' && quote != '\'' {
				continue
			}
			argument := s.delimited(quote)
			if below, found := strings.CutPrefix(argument, "~"); expands && s.accept(")") && found {
				argument = home + below
			}
			whole := s.rest != "" && s.at(",)")
			if s.span(blanks + `,"'`); whole && (call.opening != "open(" || s.rest != "" && s.at("wa")) {
				*call.field(&reach) = append(*call.field(&reach), argument)
			}
		}
	}
	return reach
}
