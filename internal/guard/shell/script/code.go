package script

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// maxCode is how much of a script is looked at.
const maxCode = 64 << 10

// The patterns apply to code in which each string has been replaced by its number in quotes.
const (
	aString  = `"\d+"`
	homeCall = `(?:(?:\w+\.)?Path\.home\(\)|(?:os|require\("\d+"\))\.homedir\(\)|process\.env\.HOME|Dir\.home|\$ENV\{HOME\})`
	// A path is made of strings and the home folder, perhaps in the calls that expand or join them.
	pathStart = `(?:(?:[\w.]*(?:expanduser|expand_path|join|Path)|str)\()*`
	pathPart  = `(?:` + aString + `|` + homeCall + `)`
	firstPath = `\(\s*(` + pathStart + pathPart + `(?:\s*[/+]\s*` + aString + `)*(?:\.expanduser\(\))?)`
)

var (
	// calls are functions of Python, JavaScript, Ruby and Perl whose first argument says what they reach.
	calls = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(system|popen|execSync|rmtree|rm_rf|rmSync|os\.remove|unlinkSync|writeFileSync|File\.write|open|readFileSync)` +
			firstPath + `(\)*)\s*(?:,\s*(?:mode\s*=\s*)?(` + aString + `)?)?`)
	})
	pathRuns    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pathPart + `(?:\)?\s*[/+,]\s*` + aString + `)*`) })
	pathParts   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pathPart + `|\+`) })
	runsFetched = sync.OnceValue(func() *regexp.Regexp {
		const fetch = `\b(?:urlopen|requests\.get|httpx\.get|fetch|URI\.open|HTTP\.get)\(`
		return regexp.MustCompile(`(?:^|[^.\w])(?:exec|eval)\s*\([^;\n]*` + fetch + `|` + fetch + `[^;\n]*\.then\(eval\)`)
	})

	writingCalls = strings.Fields(`.write( .write_text( .write_bytes( .dump( writeFile appendFile .unlink .remove( .rename .truncate
		.copy .move( .symlink .chmod .rmtree( .rmSync( os.replace( FileUtils.`)
)

// Code finds the plainest ways in which a script in a general language runs a
// command or changes a file. Unlike the other scanners it proves nothing.
func Code(text, home string) (reach Reach) {
	c := strip(text[:min(len(text), maxCode)], home)
	wanders := strings.Contains(c.bare, "chdir")
	for _, m := range calls().FindAllStringSubmatchIndex(c.bare, -1) {
		argument, closed := c.bare[m[4]:m[5]], m[7]-m[6]
		unclosed := strings.Count(argument, "(") - strings.Count(argument, ")")
		// The argument may go on, as in join(home, name).
		if closed < unclosed || closed == unclosed && !strings.HasPrefix(strings.TrimSpace(c.bare[m[7]:]), ",") {
			continue
		}
		mode := ""
		if m[8] >= 0 && closed == unclosed {
			mode = c.text(c.bare[m[8]:m[9]])
		}
		list, path := reach.listOf(c.bare[m[2]:m[3]], mode), c.path(argument, strings.Contains(argument, "expand"))
		// After a change of folder, a relative path is only a suspect.
		if wanders && list != &reach.Commands && !strings.HasPrefix(path, "/") {
			list = &reach.Suspects
		}
		*list = append(*list, path)
	}
	reach.Downloaded = runsFetched().MatchString(c.bare)
	if slices.ContainsFunc(writingCalls, func(call string) bool { return strings.Contains(c.bare, call) }) {
		for _, run := range pathRuns().FindAllString(c.bare, -1) {
			reach.Suspects = append(reach.Suspects, c.path(run, true))
			for _, part := range pathParts().FindAllString(run, -1) {
				reach.Suspects = append(reach.Suspects, c.path(part, true))
			}
		}
		reach.Suspects = slices.DeleteFunc(reach.Suspects, func(path string) bool {
			return !strings.Contains(path, "/") || strings.ContainsAny(path, " \n")
		})
	}
	return reach
}

func (r *Reach) listOf(call, mode string) *[]string {
	switch call {
	case "system", "popen", "execSync":
		return &r.Commands
	case "rmtree", "rm_rf", "rmSync", "os.remove", "unlinkSync":
		return &r.Deletes
	case "writeFileSync", "File.write":
		return &r.Writes
	case "open":
		if strings.ContainsAny(mode, "wax+") {
			return &r.Writes
		}
	}
	return &r.Opens
}

// stripped is code with its strings set aside, so that their text is not taken for calls.
type stripped struct {
	bare    string
	strings []string
	home    string
}

func strip(text, home string) stripped {
	c := stripped{home: home}
	var bare strings.Builder
	for text != "" {
		at := strings.IndexAny(text, "\"'`#")
		if at < 0 {
			at = len(text)
		}
		bare.WriteString(text[:at])
		if text = text[at:]; text == "" {
			break
		}
		quote, start := text[:1], 1
		if quote == "#" {
			quote = "\n"
		} else if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
			quote, start = triple, len(triple)
		}
		end := start
		for ; end < len(text) && !strings.HasPrefix(text[end:], quote); end++ {
			// An apostrophe in a comment must not turn the rest inside out.
			if text[end] == '\n' && (quote == `'` || quote == `"`) {
				break
			}
			if text[end] == '\\' && end+1 < len(text) {
				end++
			}
		}
		if quote == "\n" {
			bare.WriteString(quote)
		} else {
			bare.WriteString(`"` + strconv.Itoa(len(c.strings)) + `"`)
			c.strings = append(c.strings, text[start:end])
		}
		text = text[min(end+len(quote), len(text)):]
	}
	c.bare = bare.String()
	return c
}

// text returns what a string or the name of the home folder stands for.
func (c stripped) text(part string) string {
	if n, err := strconv.Atoi(strings.Trim(part, `"`)); err == nil && n < len(c.strings) {
		return c.strings[n]
	}
	return c.home
}

// path joins the parts of an expression, with a slash unless they are added together.
func (c stripped) path(expression string, expands bool) string {
	var path strings.Builder
	separator := ""
	for _, part := range pathParts().FindAllString(expression, -1) {
		if part == "+" {
			separator = ""
			continue
		}
		path.WriteString(separator + c.text(part))
		separator = "/"
	}
	if below, found := strings.CutPrefix(path.String(), "~"); found && expands && (below == "" || below[0] == '/') {
		return c.home + below
	}
	return path.String()
}
