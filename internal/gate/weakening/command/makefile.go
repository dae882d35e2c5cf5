package command

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

func makeSteps(arguments []string, folder string) (steps []Step) {
	elsewhere, arguments := option(arguments, "-C", "--directory")
	file, arguments := option(arguments, "-f", "--file")
	folder = path.Join(folder, elsewhere)
	for _, word := range arguments {
		if !ownSetting.MatchString(word) {
			steps = append(steps, Step{Kind: MakeTarget, Folder: folder, File: file, Name: word})
		}
	}
	if steps == nil {
		return []Step{{Kind: MakeTarget, Folder: folder, File: file}}
	}
	return steps
}

// A makefile is read as text: nothing in it is evaluated.
type makefile struct {
	first     string // the default target
	rules     map[string][]*makeRule
	variables map[string][]assignment
	exported  []string
	read      []string
}

type makeRule struct {
	file          string
	line          int
	conditions    string
	prerequisites []string
	recipe        []string
}

type assignment struct{ text, value string }

var (
	makeAssignment = regexp.MustCompile(`^\s*((?:(?:export|override)\s+)*)([\w.-]+)\s*(?:[:+?!]|::)?=\s*(.*)`)
	makeHead       = regexp.MustCompile(`^([^:=#\t][^:=#]*)::?([^;#]*)(?:;(.*))?`)
	makeReference  = regexp.MustCompile(`\$[({](?:call\s+)?([\w.-]+)[^$(){}]*[)}]`)
	continuation   = regexp.MustCompile(`\s*\\\n\s*`)
)

// These change how every recipe runs.
var (
	specialTargets   = []string{".IGNORE", ".ONESHELL"}
	specialVariables = []string{"SHELL", ".SHELLFLAGS", "MAKEFLAGS", ".DEFAULT_GOAL", ".RECIPEPREFIX"}
	runnerVariable   = regexp.MustCompile(`^(?:PATH|GOFLAGS|PYTEST_\w+|PYTHON(?:PATH|OPTIMIZE)|NODE_OPTIONS)$`)
)

func (m *makefile) include(file, folder string, files Files) {
	f := files(file)
	if f == nil || slices.Contains(m.read, file) || len(m.read) > 50 {
		return
	}
	m.read = append(m.read, file)
	var (
		current           *makeRule
		conditions        []string
		pending, defining string
	)
	for i, line := range strings.Split(f.Text, "\n") {
		if pending += line; strings.HasSuffix(line, `\`) {
			pending += "\n"
			continue
		}
		line, pending = continuation.ReplaceAllString(pending, " "), ""
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(strings.TrimLeft(words[0], "@"), "#") {
			continue
		}
		text := strings.Join(conditions, "") + strings.Join(words, " ")
		switch set := makeAssignment.FindStringSubmatch(line); {
		case defining != "" && words[0] != "endef":
			m.variables[defining] = append(m.variables[defining], assignment{text, line})
		case line[0] == '\t' && current != nil:
			current.recipe = append(current.recipe, strings.TrimSpace(line))
			current.conditions += strings.Join(conditions, "")
		case words[0] == "define" && len(words) > 1:
			defining = words[1]
		case words[0] == "endef":
			defining = ""
		case slices.Contains([]string{"ifeq", "ifneq", "ifdef", "ifndef"}, words[0]):
			conditions = append(conditions, strings.Join(words, " ")+": ")
		case words[0] == "else" && len(conditions) > 0:
			conditions[len(conditions)-1] += strings.Join(words, " ") + ": "
		case words[0] == "endif" && len(conditions) > 0:
			conditions = conditions[:len(conditions)-1]
		case strings.TrimLeft(words[0], "-s") == "include":
			for _, name := range words[1:] {
				m.include(path.Join(folder, name), folder, files)
			}
		case set != nil:
			m.variables[set[2]] = append(m.variables[set[2]], assignment{text, set[3]})
			if runnerVariable.MatchString(set[2]) {
				m.exported = append(m.exported, set[2])
			}
		default:
			current = m.addRule(line, &makeRule{file: file, line: i + 1, conditions: strings.Join(conditions, "")})
		}
	}
}

func (m *makefile) addRule(line string, r *makeRule) *makeRule {
	head := makeHead.FindStringSubmatch(line)
	if head == nil {
		return nil
	}
	if r.prerequisites = strings.Fields(head[2]); strings.Contains(head[2], "=") {
		r.prerequisites, r.conditions = nil, r.conditions+head[2] // a variable for this target alone
	}
	if head[3] != "" {
		r.recipe = []string{head[3]}
	}
	for target := range strings.FieldsSeq(head[1]) {
		if m.rules[target] = append(m.rules[target], r); m.first == "" && target[0] != '.' {
			m.first = target
		}
	}
	return r
}

func defineTarget(s Step, files Files) Definition {
	m := makefile{rules: map[string][]*makeRule{}, variables: map[string][]assignment{}}
	names := []string{"GNUmakefile", "makefile", "Makefile"}
	if s.File != "" {
		names = []string{s.File}
	}
	var d Definition
	for _, name := range names {
		if len(m.read) == 0 {
			d.File = path.Join(s.Folder, name)
			m.include(d.File, s.Folder, files)
		}
	}
	target := s.Name
	if target == "" {
		target = m.first
	}
	var lines []string
	for _, r := range m.rules[target] {
		d.File, d.Line = r.file, r.line
		lines = append(lines, target+": "+r.conditions)
		// A longer list of source files is ordinary work, so only prerequisites that are commands count.
		for _, name := range r.prerequisites {
			if m.rules[name] != nil && !strings.ContainsAny(name, "./") {
				lines = append(lines, "needs "+name)
				d.next = append(d.next, Step{Kind: MakeTarget, Folder: s.Folder, File: s.File, Name: name})
			}
		}
		for _, command := range r.recipe {
			lines = append(lines, strings.TrimPrefix(command, "@"))
			d.next = append(d.next, Steps(strings.TrimLeft(m.expand(command), "@-+"), s.Folder)...)
		}
	}
	if lines == nil {
		return d
	}
	for _, special := range specialTargets {
		if m.rules[special] != nil {
			lines = append(lines, special)
		}
	}
	// Make does not run a target that is there as a file, unless it is phony.
	phony := slices.ContainsFunc(m.rules[".PHONY"], func(r *makeRule) bool { return slices.Contains(r.prerequisites, target) })
	if !phony && files(path.Join(s.Folder, target)) != nil {
		lines = append(lines, "a file is in its place")
	}
	d.Text = strings.Join(m.withVariables(lines), "\n")
	return d
}

// withVariables adds the assignments that lines depend on.
func (m *makefile) withVariables(lines []string) []string {
	seen := map[string]bool{}
	add := func(name string) {
		if !seen[name] {
			seen[name] = true
			for _, a := range m.variables[name] {
				lines = append(lines, a.text)
			}
		}
	}
	for _, name := range slices.Concat(specialVariables, m.exported) {
		add(name)
	}
	for i := 0; i < len(lines); i++ { //nolint:intrange // add makes lines longer
		for _, reference := range makeReference.FindAllStringSubmatch(lines[i], -1) {
			add(reference[1])
		}
	}
	return lines
}

// expand fills in plain variables, far enough to see which programs a recipe runs.
func (m *makefile) expand(command string) string {
	for round := 0; round < 3 && len(command) < 4096; round++ {
		command = makeReference.ReplaceAllStringFunc(command, func(reference string) string {
			name := makeReference.FindStringSubmatch(reference)[1]
			if values := m.variables[name]; len(values) > 0 && len(values[len(values)-1].value) < 4096 {
				return values[len(values)-1].value
			} else if name == "MAKE" {
				return "make"
			}
			return "_"
		})
	}
	return command
}
