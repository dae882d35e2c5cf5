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

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/evidence/ledger"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/hook"
)

func newCheck(a *app) *cobra.Command {
	var profile string
	command := &cobra.Command{
		Use:   "check [COMMAND]",
		Short: "Explain the verdict on a command, without running or recording it",
		Long: "Explain the verdict on a shell command, as if an agent proposed it in this folder.\n" +
			"It exits 0 for allow and 1 otherwise.\n\n" +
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
			result := c.command(strings.Join(args, " "))
			if err := c.print(result); err != nil || result.Verdict == policy.Allow {
				return err
			}
			if !result.Judged() {
				return errors.New("the command could not be judged")
			}
			return errNo
		},
	}
	command.Flags().StringVar(&profile, "profile", "", "use this profile, not the configured one")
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
	// The ledger says which repositories' rules are trusted.
	reader, err := ledger.OpenReader(a.dirs.Ledger())
	if err == nil {
		c.State, c.close = reader, func() { _ = reader.Close() }
	} else if !errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintln(os.Stderr, "writ: no repository's rules count as trusted:", err)
	}
	return c, nil
}

func (c *checker) command(text string) guard.Assessment {
	proposed := action.Action{Agent: "claude", Tool: "Bash", Dir: c.here.Dir, Op: action.Shell{Command: text}}
	return c.Assess(guard.Proposal{Action: proposed, Workspace: c.workspace, Env: c.here.Env})
}

func (c *checker) payload(data []byte) guard.Assessment {
	claude, _ := agent.Named("claude")
	message, err := claude.Parse(agent.Pre, data, c.here)
	if err != nil {
		return guard.Unreadable(claude.Name(), err)
	}
	return c.Assess(guard.Proposal{Action: message.Action, Workspace: c.WorkspaceOf(message.Origin), Env: c.here.Env})
}

func (c *checker) payloads(input io.Reader) error {
	lines := bufio.NewReaderSize(input, hook.MaxPayload+2)
	unjudged := 0
	for {
		line, err := lines.ReadSlice('\n')
		var result guard.Assessment
		if errors.Is(err, bufio.ErrBufferFull) {
			result = guard.Unreadable("claude", hook.ErrTooLarge)
			for errors.Is(err, bufio.ErrBufferFull) {
				_, err = lines.ReadSlice('\n')
			}
		} else if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); len(line) > 0 {
			result = c.payload(line)
		}
		if result.Verdict != "" {
			if !result.Judged() {
				unjudged++
			}
			if err := c.print(result); err != nil {
				return err
			}
		}
		switch {
		case errors.Is(err, io.EOF) && unjudged > 0:
			return fmt.Errorf("%s could not be judged", plural(unjudged, "payload"))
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

func (c *checker) print(result guard.Assessment) error {
	if c.json {
		return c.out.json(struct {
			policy.Decision
			policy.Question
		}{result.Decision, result.Question})
	}
	c.out.explanation(result.Question, result.Decision)
	return nil
}
