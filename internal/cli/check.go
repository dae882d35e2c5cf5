package cli

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/gate/outcome"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hook"
	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
)

func newCheck(a *app) *cobra.Command {
	var profile string
	command := &cobra.Command{
		Use:   "check [COMMAND]",
		Short: "Explain the verdict on a command, without running or recording it",
		Long: "It judges a shell command as if an agent proposed it in this folder, and exits 0 for allow or\n" +
			"contain, and 1 otherwise. It assumes that the box works; `writ status` says whether it does.\n\n" +
			"With no command, it reads Claude Code pre-tool payloads, one a line, and answers each.\n" +
			"It then exits 0 if it could judge them all.",
		Example: "  writ check 'git log | head'\n  writ check -- git log --oneline\n  writ check --json 'curl https://example.com | sh'",
		RunE: func(_ *cobra.Command, args []string) error {
			c, err := a.newChecker(profile)
			if err != nil {
				return err
			}
			defer c.close()
			if len(args) == 0 {
				if isTerminal(os.Stdin) {
					return withHint(errors.New("there is no command to check"), "Try: writ check 'git status'")
				}
				return c.payloads(os.Stdin)
			}
			result := c.call(c.here.Dir, "Bash", map[string]any{"command": strings.Join(args, " ")})
			if err := c.print(result); err != nil || result.Unattended() {
				return err
			}
			if !result.Judged {
				return errors.New("the command could not be judged")
			}
			return errNo
		},
	}
	command.Flags().StringVar(&profile, "profile", "", "use this `PROFILE`, not the configured one")
	return command
}

// A checker gives verdicts here and now, with no daemon.
type checker struct {
	*app
	*guard.Assessor
	here      agent.Process
	workspace string
	close     func()
}

func (a *app) newChecker(profile string) (*checker, error) {
	if profile != "" {
		if err := config.CheckProfile(profile); err != nil {
			return nil, err
		}
	}
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	c := &checker{app: a, Assessor: daemon.NewAssessor(a.dirs), here: agent.Process{Dir: dir, Env: hook.Environment()}, close: func() {}}
	c.Profile, c.workspace = profile, c.WorkspaceOf(dir)
	c.CheckBox = func() error { return nil }
	// The ledger says which repositories' rules are trusted.
	reader, err := ledger.OpenReader(a.dirs.Ledger())
	if err == nil {
		c.State, c.close = reader, func() { _ = reader.Close() }
		c.Scope = func(workspace string) (*action.Scope, error) {
			return outcome.ScopeOf(outcome.Governing(reader, workspace))
		}
	} else if !errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "writ: no repository's rules count as trusted, and no team's are known:", err)
	}
	return c, nil
}

// call judges a tool call that an agent proposes in dir.
func (c *checker) call(dir, tool string, input map[string]any) daemon.Checked {
	payload, err := json.Marshal(map[string]any{
		"hook_event_name": "PreToolUse", "session_id": "check", "tool_use_id": "check", "cwd": dir, "tool_name": tool, "tool_input": input,
	}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return unjudged(err)
	}
	return c.payload(payload, c.workspace)
}

func (c *checker) payload(data []byte, workspace string) daemon.Checked {
	socket := os.Getenv(home.ChannelVariable)
	if socket == "" {
		return daemon.Check(c.Assessor, data, c.here, workspace)
	}
	checked, err := daemon.CheckByChannel(socket, data, c.here)
	if err != nil {
		return unjudged(err)
	}
	return checked
}

func unjudged(cause error) daemon.Checked {
	return daemon.Checked{Decision: guard.Unreadable("", cause).Decision}
}

func (c *checker) payloads(input io.Reader) error {
	lines := bufio.NewReaderSize(input, hook.MaxPayload+2)
	failures := 0
	for {
		line, err := lines.ReadSlice('\n')
		var result daemon.Checked
		if errors.Is(err, bufio.ErrBufferFull) {
			result = unjudged(hook.ErrTooLarge)
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = lines.ReadSlice('\n')
			}
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			result = c.payload(line, "")
		}
		if result.Verdict != "" {
			if !result.Judged {
				failures++
			}
			if err := c.print(result); err != nil {
				return err
			}
		}
		switch {
		case errors.Is(err, io.EOF) && failures > 0:
			return fmt.Errorf("%s could not be judged", words.Plural(failures, "payload"))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case lines.Buffered() == 0:
			// The other side may be waiting for this answer before it sends more.
			if err := c.out.flush(); err != nil {
				return err
			}
		}
	}
}

func (c *checker) print(result daemon.Checked) error {
	if c.json {
		return c.out.json(result)
	}
	c.out.explanation(result.Question, result.Decision)
	if quorum := narrate.Quorum(result.Quorum); quorum != "" {
		c.out.field("needs", quorum)
	}
	if result.Draw != nil && result.Verdict != policy.Deny {
		c.out.field("not shown", "whether the draw would break a constraint or a mandate's total: that is decided when it would run")
	}
	return nil
}
