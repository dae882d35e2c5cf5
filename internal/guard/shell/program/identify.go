package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/value"
)

// systemBins are the folders whose programs are taken to be what their names say.
var systemBins = []string{"/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/local/bin", "/usr/local/sbin", "/opt/homebrew/bin"}

// identify works out which program the first word starts, and returns the name of its row.
// A file that only borrows a name still gets that row, but can prove nothing by it.
func (r *run) identify() string {
	word := r.Args[0]
	r.execute.Kind = action.Execute
	if word.Taint.Has(value.Downloaded) {
		r.flag(action.Downloaded, "the command itself comes from the network")
	}
	switch {
	case !word.Known():
		r.doubt(word.String() + " is not known until the command runs")
		if !word.Likely() {
			return ""
		}
	case strings.ContainsAny(word.Text, "/"+string(filepath.Separator)):
		return r.identifyFile(word)
	default:
		r.execute.Target = word.Text
		if file, shadowed := r.shadow(word.Text); shadowed {
			r.doubt(word.Text + " is found where the agent can write, so it may be any program")
			r.identifyFile(value.Of(file))
		}
	}
	return baseName(word.Text)
}

func (r *run) identifyFile(path value.Value) string {
	name := baseName(path.Text)
	file, _ := r.trace.Resolve(r.Dir, path)
	r.execute.Target, r.execute.Zone = file, r.trace.Scene.Zone(file)
	if slices.Contains(systemBins, filepath.Dir(path.Text)) && !strings.Contains(path.Text, "..") && !r.writable(file) {
		return name
	}
	r.doubted = true
	if slices.Contains(systemBins, filepath.Dir(file)) {
		if m, _ := r.catalog.find(baseName(file)); m != nil {
			return baseName(file)
		}
		return name
	}
	if content := r.script(path); runsInShell(content.Text) {
		r.suspect(content, Bash, r.Args)
	}
	return name
}

func runsInShell(script string) bool {
	first, _, _ := strings.Cut(script, "\n")
	return !strings.HasPrefix(first, "#!") || strings.Contains(first, "sh")
}

// shadow returns the file that PATH would find for a name, if the agent could have put it there.
func (r *run) shadow(name string) (file string, found bool) {
	folders, set := r.trace.Scene.Env["PATH"]
	if !set {
		return "", false
	}
	// Looking only outside the system's folders first spares most calls any system call.
	for _, thorough := range []bool{false, true} {
		for folder := range strings.SplitSeq(folders, string(filepath.ListSeparator)) {
			if !thorough && slices.Contains(systemBins, folder) {
				continue
			}
			if file, found = r.lookIn(folder, name); found {
				break
			}
		}
		if !found || !r.planted(file) {
			return "", false
		}
	}
	return file, true
}

func (r *run) lookIn(folder, name string) (file string, found bool) {
	if !filepath.IsAbs(folder) {
		if r.Dir == "" {
			return filepath.Join(folder, name), true
		}
		folder = r.trace.Scene.Resolve(r.Dir, folder)
	}
	file = filepath.Join(folder, name)
	info, err := r.trace.Scene.Files.Lstat(file)
	if err != nil || info.IsDir() {
		return "", false
	}
	return file, !info.Mode().IsRegular() || info.Mode()&0o111 != 0 || r.planted(file)
}

// planted reports whether the agent could have made a file, or what it links to.
func (r *run) planted(file string) bool {
	scene := r.trace.Scene
	return !filepath.IsAbs(file) || r.writable(scene.Resolve("", filepath.Dir(file))) || r.writable(scene.Resolve("", file))
}

// writable reports whether an agent can ordinarily change a file.
func (r *run) writable(file string) bool {
	zone := r.trace.Scene.Zone(file)
	return zone == action.Workspace || zone == action.Temp
}
