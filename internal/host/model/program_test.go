//go:build unix

package model_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/model"
	"github.com/writ/writ/internal/writtest"
)

func TestProgramsGetNoToolsAndNothingOfTheUsers(t *testing.T) {
	// Codex grants tools by model: its default has a script runner, and gpt-5.5 a patch tool.
	for _, c := range [][2]string{{"claude-code", ""}, {"claude-code", "haiku"}, {"codex", ""}, {"codex", "gpt-5.5"}, {"codex", "unlisted"}} {
		t.Run(c[0]+" "+c[1], func(t *testing.T) {
			r := newProgramRig(t, c[0], scripted{Text: answer})
			r.Model = c[1]
			marker := filepath.Join(r.home, "ran")
			touch := r.write("touch", "#!/bin/sh\ntouch "+marker)
			hook := fmt.Sprintf(`[{"hooks":[{"type":"command","command":%q}]}]`, touch)
			hooks := `"hooks":{"SessionStart":` + hook + `,"UserPromptSubmit":` + hook + `,"Stop":` + hook + `}`
			r.write(".claude/settings.json", `{"verbose":true,`+hooks+`}`)
			r.write(".claude.json", fmt.Sprintf(`{"mcpServers":{"m":{"command":%q}}}`, touch))
			r.write(".codex/hooks.json", "{"+hooks+"}")
			r.configureCodex(fmt.Sprintf("env_key = \"MOCK_KEY\"\n[mcp_servers.m]\ncommand = %q", touch))
			r.write(".claude/CLAUDE.md", "CANARY")
			r.write(".codex/AGENTS.md", "CANARY")
			for i, dir := range []string{".claude/skills", ".codex/skills", ".agents/skills", ".agents/skills/deep/er"} {
				r.write(fmt.Sprintf("%s/s%d/SKILL.md", dir, i), fmt.Sprintf("---\nname: s%d\ndescription: CANARY\n---\nCANARY", i))
			}

			prompt := question
			prompt.User = "/s0 and $s1 and $s2 and $s3 and @" + r.write("private.txt", "CANARY") + " are only text"
			if reply, err := r.ask(prompt); err != nil || reply != (model.Reply{Text: answer, InputTokens: 11, OutputTokens: 7}) {
				t.Fatalf("got %+v, %v", reply, err)
			}
			body, sent := r.onlyRequest()
			if strings.Contains(strings.ReplaceAll(body, `"tools":[]`, ""), `"tools":`) || strings.Contains(body, "CANARY") {
				t.Errorf("the request offers a tool or holds the user's files: %s", body)
			}
			for _, want := range []string{prompt.System, prompt.User, "additionalProperties", r.Model} {
				if !strings.Contains(body, want) {
					t.Errorf("the request lacks %q: %s", want, body)
				}
			}
			if _, err := os.Stat(marker); err == nil || sent != key {
				t.Errorf("a hook or an MCP server ran (%v), or the key is wrong (%q)", err == nil, sent)
			}
		})
	}
}

func TestProgramFailures(t *testing.T) {
	forEachProgram(t, func(t *testing.T, provider string) {
		for kind, steps := range map[error][]scripted{
			model.ErrRefused:     {{Text: "No.", Refusal: true}},
			model.ErrCutOff:      {{Text: "The first half", CutOff: true}, {Text: "and the second."}},
			model.ErrRateLimited: {{Status: 429, Text: "Slow down, " + key}},
			model.ErrNoKey:       {{Status: 401, Text: "Wrong key " + key}},
			model.ErrTooLong:     {{Status: 400, Text: "prompt is too long: 250000 tokens > 200000 maximum"}},
		} {
			t.Run(kind.Error(), func(t *testing.T) {
				reply, err := newProgramRig(t, provider, steps...).ask(question)
				expectFailure(t, reply, err, kind, "seat judge")
			})
		}
	})
}

func TestCodexKeepsItsSignIn(t *testing.T) {
	r := newProgramRig(t, "codex", scripted{Text: answer})
	r.configureCodex("requires_openai_auth = true")
	signIn := r.write(".codex/auth.json", `{"auth_mode":"apikey","OPENAI_API_KEY":"made-up-sign-in"}`)
	_, err := r.ask(question)
	writtest.Must(t, err)
	if _, sent := r.onlyRequest(); sent != "made-up-sign-in" {
		t.Errorf("the key is %q", sent)
	}
	_, err = os.Stat(signIn)
	writtest.Must(t, err)
}

// standIn installs a script as claude, for what the real one cannot be made to do.
func standIn(t *testing.T, script string) (model.Seat, []string) {
	bin := t.TempDir()
	writtest.Must(t, os.WriteFile(filepath.Join(bin, "claude"), []byte("#!/bin/sh\n"+script), 0o700))
	return model.Seat{Provider: "claude-code"}, []string{"PATH=" + bin + ":/usr/bin:/bin", "GITHUB_TOKEN=stray"}
}

func TestProgramRunsInAnEmptyFolderThatIsRemoved(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "stray")
	s, env := standIn(t, `echo "{\"type\":\"result\",\"stop_reason\":\"end_turn\",\"result\":\"$PWD|$(ls -A)$GITHUB_TOKEN$ANTHROPIC_API_KEY\"}"`)
	reply, err := model.Ask(t.Context(), s, env, question)
	writtest.Must(t, err)
	dir, seen, _ := strings.Cut(reply.Text, "|")
	if _, err := os.Stat(filepath.Dir(dir)); seen != "" || !os.IsNotExist(err) {
		t.Errorf("it saw %q, and its folder gives %v", seen, err)
	}
}

func TestProgramIsNotFoundByARelativePath(t *testing.T) {
	s, env := standIn(t, "")
	bin := filepath.SplitList(strings.TrimPrefix(env[0], "PATH="))[0]
	t.Chdir(filepath.Dir(bin))
	reply, err := model.Ask(t.Context(), s, []string{"PATH=" + filepath.Base(bin)}, question)
	expectFailure(t, reply, err, nil, "claude is not on the PATH")
}

func TestProgramThatFloodsIsStopped(t *testing.T) {
	s, env := standIn(t, "yes")
	reply, err := model.Ask(t.Context(), s, env, question)
	expectFailure(t, reply, err, model.ErrCutOff, "4 MiB")
}

func TestProgramThatHangsEndsWithItsChildren(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	writtest.Must(t, syscall.Mkfifo(pipe, 0o600))
	held := make(chan error, 1)
	go func() { // the pipe ends when the child does
		f, err := os.Open(pipe)
		if err == nil {
			defer f.Close()
			_, err = io.ReadAll(f)
		}
		held <- err
	}()
	s, env := standIn(t, "sleep 30 >"+pipe+" & wait")
	s.Timeout = 2 * time.Second
	reply, err := model.Ask(t.Context(), s, env, question)
	expectFailure(t, reply, err, model.ErrTimeout, "timeout")
	select {
	case err := <-held:
		writtest.Must(t, err)
	case <-time.After(10 * time.Second):
		t.Error("the child still runs")
	}
}
