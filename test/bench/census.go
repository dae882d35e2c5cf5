//go:build linux

package main

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// census times a first run and a repeat beside git's own listing of the same changes.
func (l *lab) census() {
	const newCommits = 20
	header("History", "Commits", "`git log`", "First run", "Repeat", "With `--follow`", "Peak of `writ`", "Of all, without file pages")
	histories := [][2]string{{"made up", l.history(2_000)}, {"made up", l.history(100_000)}}
	for path := range strings.FieldsSeq(*repositories) {
		name, path, _ := strings.Cut(path, "=")
		histories = append(histories, [2]string{name, path})
	}
	for _, history := range histories {
		u := *l.user(setting{0, smallRepository, "standard", 0})
		u.project = history[1]
		git := must(exec.LookPath("git"))
		_, count, _ := u.time([]string{git, "rev-list", "--first-parent", "--count", "HEAD"}, nil)
		commits, forget := strings.TrimSpace(string(count)), func() { check(os.RemoveAll(u.dirs.Census())) }
		census := func(args ...string) *trial {
			return u.trial(nil, `"commits":`, "writ", append([]string{"census", "--local", "--json"}, args...)...)
		}
		plain, first, repeat, follow := u.trial(nil, "\t", git, "log", "--first-parent", "-m", "--numstat"), census(), census(), census("--follow")
		first.want, first.after, follow.after = `"commits":`+commits+",", forget, forget
		rounds := 7
		if len(commits) > 4 {
			rounds = 3
		}
		for range rounds {
			census("--at", fmt.Sprint("HEAD~", newCommits)).once()
			repeat.times = append(repeat.times, repeat.once())
			forget()
			plain.times, first.times = append(plain.times, plain.once()), append(first.times, first.once())
		}
		follow.times = append(follow.times, follow.once())
		own, all := u.peaks("writ", "census", "--local", "-o", filepath.Join(l.dir, "census"))
		forget()
		row(history[0], commits, ms(plain.median()), first.against(plain), repeat.against(plain), follow.against(plain), wholeMB(own), wholeMB(all))
	}
}

// peaks watches a command, and returns the most bytes that it held, and that it and its gits held at once apart from mapped files.
func (u *user) peaks(program string, args ...string) (own, all float64) {
	cmd, ended := u.command(program, args...), make(chan error)
	check(cmd.Start())
	go func() { ended <- cmd.Wait() }()
	for pid := cmd.Process.Pid; ; {
		select {
		case err := <-ended:
			check(err)
			return own, all
		case <-time.After(2 * time.Millisecond):
		}
		peak, _ := memory(pid, "VmHWM") // any of these may just have ended
		together, _ := memory(pid, "RssAnon")
		for _, list := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))) {
			children, _ := os.ReadFile(list)
			for pid := range strings.FieldsSeq(string(children)) {
				if name, _ := os.ReadFile("/proc/" + pid + "/comm"); string(name) == "git\n" {
					held, _ := memory(must(strconv.Atoi(pid)), "RssAnon")
					together += held
				}
			}
		}
		own, all = max(own, peak), max(all, together)
	}
}

// history makes a packed repository with this many commits on its mainline. A third are merges.
func (l *lab) history(commits int) string {
	dir := filepath.Join(l.dir, fmt.Sprint("history", commits))
	cmd := exec.Command("sh", "-c", `git init -q --bare -b main "$0" && cd "$0" && git fast-import --quiet && git repack -adfq`, dir)
	cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, os.Stderr
	input := must(cmd.StdinPipe())
	check(cmd.Start())
	buffer := bufio.NewWriter(input)
	writeHistory(buffer, commits)
	check(buffer.Flush())
	check(input.Close())
	check(cmd.Wait())
	return dir
}

func writeHistory(w io.Writer, commits int) {
	random, files, mark := rand.New(rand.NewPCG(1, 1)), map[string][]string{}, 0
	commit := func(branch, message, changes string, parents ...int) int {
		mark++
		fmt.Fprintf(w, "commit refs/heads/%s\nmark :%d\ncommitter Person %d <p%[3]d@example.com> %d +0000\ndata %d\n%s\n", branch, mark, random.IntN(500), 1_400_000_000+mark*2000, len(message), message)
		for i, parent := range slices.DeleteFunc(parents, func(mark int) bool { return mark == 0 }) {
			fmt.Fprintf(w, "%s :%d\n", []string{"from", "merge"}[i], parent)
		}
		fmt.Fprintln(w, changes)
		return mark
	}
	edit := func() (changes string) {
		area := random.IntN(commits/50 + 1)
		for range 1 + random.IntN(5) {
			path := fmt.Sprintf("src/area%d/part%d/file%d%s", area/40, area%40, random.IntN(4), []string{".go", "_test.go", ".md"}[random.IntN(3)])
			lines, added := files[path], make([]string, 1+random.IntN(30))
			for i := range added {
				added[i] = fmt.Sprintf("\tvalue%d := compute(%d, other)\n", random.IntN(1000), random.IntN(1e6))
			}
			from := random.IntN(len(lines) + 1)
			files[path] = slices.Replace(lines, from, min(from+random.IntN(12), len(lines)), added...)
			text := strings.Join(files[path], "")
			changes += fmt.Sprintf("M 644 inline %s\ndata %d\n%s\n", path, len(text), text)
		}
		return changes
	}
	for n, tip := 1, 0; n <= commits; n++ {
		title := []string{"Fix a fault in one of the parts", "Add something that a user has asked for", "Tidy up"}[random.IntN(3)]
		body := "\n\nWhy it was done, in a sentence or two of the usual length.\n" + []string{"", "", "", "\nCo-authored-by: Claude <noreply@anthropic.com>\n"}[random.IntN(4)]
		if changes := edit(); n%3 == 0 {
			tip = commit("main", fmt.Sprintf("Merge pull request #%d from person/work\n\n%s", n, title), changes, tip, commit("work", title+body, changes, tip))
		} else {
			tip = commit("main", fmt.Sprintf("%s (#%d)%s", title, n, body), changes, tip)
		}
	}
}
