//go:build linux

package main

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
)

const (
	pipeline = "git status --short | head -20 && grep -n word" + fresh + " README.md | sort | wc -l"
	denial   = "echo " + fresh + " && rm -rf ~/*" // only ever text for a hook to judge
)

func (u *user) ask(payload []byte, decision string) *trial {
	return u.trial(payload, `"permissionDecision":"`+decision+`"`, "writ-hook", "claude", "pre")
}

func (l *lab) hook() {
	header("Records", "Files", "Empty Go program", "File read", "Pipeline of readers", "Denial", "Slowest 95th percentile", "Idle daemon")
	for _, s := range []setting{{0, smallRepository, "strict", 0}, {*records, smallRepository, "strict", 0}, {0, *files, "strict", 0}, {*records, *files, "strict", 0}} {
		u := l.user(s)
		empty := u.trial(u.shell(pipeline), "", "empty")
		read := u.ask(u.payload("Read", map[string]any{"file_path": u.project + "/src/area0/part0/file" + fresh + ".go"}), "allow")
		readers, denied := u.ask(u.shell(pipeline), "allow"), u.ask(u.shell(denial), "deny")
		race(*rounds, empty, read, readers, denied)
		row(fmt.Sprint(s.records), fmt.Sprint(s.files), ms(empty.median()), read.against(empty), readers.against(empty), denied.against(empty),
			ms(max(percentile(read.times, 95), percentile(readers.times, 95), percentile(denied.times, 95))), u.idleMemory())
	}

	u := l.user(setting{0, smallRepository, "strict", 0})
	peer := must(filepath.EvalSymlinks(must(filepath.Abs(filepath.Join(*peers, ".bin/cc-safety-net")))))
	node := must(exec.LookPath("node"))
	fmt.Println()
	header("Call", "writ-hook", "cc-safety-net")
	for _, c := range []struct{ name, command, ours, theirs string }{{"Pipeline of readers", pipeline, "allow", ""}, {"Denial", denial, "deny", "deny"}} {
		ours, theirs := u.ask(u.shell(c.command), c.ours), u.trial(u.shell(c.command), c.theirs, node, peer, "hook", "--claude-code")
		race(*rounds/10, ours, theirs)
		row(c.name, ms(ours.median()), theirs.against(ours))
	}
}

func (u *user) idleMemory() string {
	var status struct {
		Daemon daemon.Status `json:"daemon"`
	}
	check(json.Unmarshal(must(u.command("writ", "status", "--json", "--since", "1s").Output()), &status))
	time.Sleep(3 * time.Second)
	return wholeMB(must(memory(status.Daemon.PID, "VmRSS")))
}

// heavy times the calls whose cost grows with the repository or the input.
func (l *lab) heavy() {
	small, large := l.user(setting{0, smallRepository, "strict", 0}), l.user(setting{0, *files, "strict", 0})
	header("Search", fmt.Sprint(smallRepository, " files"), fmt.Sprint(*files, " files"), "The search itself, in the latter")
	for _, search := range [][]string{{"grep", "-rn", "missing", "src"}, {"rg", "missing", "."}} {
		command := strings.Join(search, " ")
		few, many := small.ask(small.shell(command), "allow"), large.ask(large.shell(command), "allow")
		itself := large.trial(nil, "", must(exec.LookPath(search[0])), search[1:]...)
		race(*rounds/30, few, many, itself)
		row("`"+command+"`", ms(few.median()), ms(many.median()), ms(itself.median()))
	}

	fmt.Println()
	header("Size", "Write tool", "Here-document")
	const line = "func example() string { return fmt.Sprint(value, 42) } // a line\n"
	for _, size := range []int{10e3, 1e6, 10e6} {
		content := strings.Repeat(line, size/len(line))
		tool := small.ask(small.payload("Write", map[string]any{"file_path": small.project + "/new.go", "content": content}), "ask")
		document := small.ask(small.shell("cat > new.go <<'EOF'\n"+content+"EOF"), "ask")
		race(*rounds/30, tool, document)
		row(fmt.Sprint(size/1000, " kB"), ms(tool.median()), ms(document.median()))
	}
	fmt.Printf("\nIdle daemon after these: %s\n", small.idleMemory())
}

// wake times a waiting hook, from the moment the answer is sent to the hook's exit.
func (l *lab) wake() {
	u := l.user(setting{*records, smallRepository, "strict", 0})
	watch := u.command("writ", "watch", "--json")
	requests := bufio.NewScanner(must(watch.StdoutPipe()))
	check(watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	operator := daemon.Client{Dirs: u.dirs, Program: filepath.Join(u.bin, "writ")}
	for !must(operator.Status(context.Background())).Watching {
		time.Sleep(10 * time.Millisecond)
	}
	var times []time.Duration
	for range *rounds / 3 {
		hook := u.command("writ-hook", "codex", "pre")
		hook.Stdin = bytes.NewReader(u.shell("make release"))
		check(hook.Start())
		requests.Scan()
		var card guard.Card
		check(json.Unmarshal(requests.Bytes(), &card))
		time.Sleep(20 * time.Millisecond)

		start := time.Now()
		must(operator.Answer(context.Background(), approval.Answer{ID: card.ID, Choice: approval.Once}))
		check(hook.Wait())
		times = append(times, time.Since(start))
	}
	header("Median", "95th percentile")
	row(ms(percentile(times, 50)), ms(percentile(times, 95)))
}

// commands times what an operator types.
func (l *lab) commands() {
	small, large := l.user(setting{1000, smallRepository, "strict", 0}), l.user(setting{*records, smallRepository, "strict", 0})
	header("Command", "1000 records", fmt.Sprint(*records, " records"))
	for _, c := range []struct{ args, want string }{
		{"check ls", "allow"}, {"pending", "aiting"}, {"status", "ledger"}, {"log --verdict allow", "allow"}, {"log --run 0", ""},
		{"log --verdict deny --since 1h", ""}, {"log missing", "No record"},
	} {
		few, many := small.trial(nil, c.want, "writ", strings.Fields(c.args)...), large.trial(nil, c.want, "writ", strings.Fields(c.args)...)
		race(*rounds/60, few, many)
		row("`writ "+c.args+"`", ms(few.median()), ms(many.median()))
	}
}
