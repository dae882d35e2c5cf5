package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/words"
)

func newMCPList(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Short:   "List the servers whose tools are pinned",
		Example: "  writ mcp list",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			servers, err := ask(command.Context(), a, daemon.ListServers, "")
			if err != nil || a.json {
				return cmp.Or(err, printAll(a.out, servers))
			} else if len(servers) == 0 {
				a.out.linef("No server has listed its tools through Writ. Start one with: writ mcp -- COMMAND")
			}
			for _, s := range servers {
				if a.out.server(s); len(s.Changes) > 0 {
					a.out.field("held", a.out.paint(yellow, fmt.Sprintf("%s: writ mcp accept %s", words.Plural(len(s.Changes), "tool"), s.Name)))
				}
			}
			return nil
		},
	}
}

var standingWords = map[bool]string{true: "trusted", false: "untrusted"}

func (p *printer) server(s pin.Summary) {
	p.linef("%s  %s pinned, %d of them called read-only", p.paint(bold, s.Name), words.Plural(len(s.Tools), "tool"), len(s.ReadOnly))
	for _, origin := range s.Origins {
		p.field(standingWords[origin.Trusted], "as "+origin.Source)
	}
}

// A serverChoice is one of the operator's commands about a server.
type serverChoice struct {
	choice      pin.Choice
	short, done string
	// show prints what the operator is agreeing to, and returns the question. With none, nothing is asked.
	show func(*printer, pin.Summary) (question string)
}

var serverChoices = []serverChoice{
	{pin.Accept, "Show how a server's tools have changed, and pin them as they are now", "Its tools are pinned as shown.", (*printer).toolChanges},
	{pin.Trust, "Let a server's read-only tools run without asking", "Its read-only tools now run without asking.", func(p *printer, s pin.Summary) string {
		p.field("read-only", cmp.Or(strings.Join(s.ReadOnly, " "), "none")+", by its own word")
		return "Let these run unasked? Writ cannot see what they read, or where their arguments go."
	}},
	{pin.Distrust, "Ask again before a server's read-only tools run", "Its hints no longer count.", func(*printer, pin.Summary) string { return "" }},
	{pin.Forget, "Drop a server's pins and trust, so that its next run is a first use", "It is forgotten.", func(*printer, pin.Summary) string {
		return "Forget it, and pin whatever it offers next?"
	}},
}

func (p *printer) toolChanges(s pin.Summary) string {
	for _, change := range s.Changes {
		p.linef("\n%s %s", p.paint(bold, change.Tool), map[bool]string{true: "is new", false: "has changed"}[change.New])
		p.quoted(change.Diff, true)
	}
	return "Accept " + words.Plural(len(s.Changes), "change") + "?"
}

func newServerChoices(a *app) (commands []*cobra.Command) {
	for _, c := range serverChoices {
		command := &cobra.Command{Use: string(c.choice) + " NAME", Short: c.short, Example: "  writ mcp " + string(c.choice) + " files", Args: cobra.ExactArgs(1)}
		yes := command.Flags().BoolP("yes", "y", false, "do not ask first")
		command.RunE = func(_ *cobra.Command, args []string) error { return a.choose(command, c, args[0], *yes) }
		commands = append(commands, command)
	}
	return commands
}

func (a *app) choose(command *cobra.Command, c serverChoice, name string, yes bool) error {
	s, err := ask(command.Context(), a, daemon.ShowServer, name)
	if err != nil {
		return err
	} else if c.choice == pin.Accept && len(s.Changes) == 0 {
		return daemon.Refusal("no tool of " + name + " is held")
	}
	question := "Go ahead?"
	if a.json {
		if err := a.out.json(s); err != nil {
			return err
		}
	} else {
		a.out.server(s)
		question = c.show(a.out, s)
	}
	if !yes && question != "" {
		if agreed, err := a.confirm(question); err != nil || !agreed {
			return cmp.Or(err, errNo)
		}
	}
	if _, err := ask(command.Context(), a, daemon.AnswerServer, pin.Answer{Server: name, Digest: s.Digest, Choice: c.choice}); err != nil || a.json {
		return err
	}
	a.out.linef("%s", c.done)
	return nil
}
