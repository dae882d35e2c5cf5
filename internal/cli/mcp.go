package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/guard/pin"
	"github.com/writ/writ/internal/mcp"
)

func newMCP(a *app) *cobra.Command {
	var name, address string
	var headers []string
	command := &cobra.Command{
		Use:   "mcp {-- COMMAND... | --url URL}",
		Short: "Govern an MCP server's tools",
		Long: "Give your agent this in place of the server's own command. Each tool call gets a verdict and a record,\n" +
			"and a tool whose definition changes is held until you have seen how. All else passes through.",
		Example: "  claude mcp add files -- writ mcp -- npx -y @modelcontextprotocol/server-filesystem .\n" +
			"  writ mcp --url https://example.com/mcp --header 'Authorization: Bearer ${EXAMPLE_TOKEN}'",
		Args: cobra.ArbitraryArgs,
		RunE: func(command *cobra.Command, args []string) (err error) {
			var upstream mcp.Upstream = mcp.Command{Argv: args, Log: os.Stderr}
			switch {
			case len(args) == 0 && address == "":
				return withHint(errors.New("name the server, after -- or with --url"), "Run `writ mcp --help` to see how.")
			case len(args) > 0 && command.ArgsLenAtDash() != 0:
				return withHint(fmt.Errorf("there is no command `writ mcp %s`", args[0]), "Put `--` before a server's command.")
			case len(args) > 0 && (address != "" || headers != nil):
				return errors.New("give a command or --url, not both; --header goes with --url")
			case address != "":
				if upstream, err = remoteAt(address, headers); err != nil {
					return err
				}
			}
			name = cmp.Or(name, upstream.Name())
			if err := pin.CheckName(name); err != nil {
				return withHint(err, "Choose one with --name.")
			}
			ctx, cancel := interruptible()
			defer cancel()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE) // a client that leaves must not cut the last records short
			return mcp.Proxy(ctx, a.daemon(), name, upstream, os.Stderr)
		},
	}
	flags := command.Flags()
	flags.StringVar(&name, "name", "", "the server's `NAME` in rules, pins and records; by default taken from its command or host")
	flags.StringVar(&address, "url", "", "the `URL` of a server that speaks streamable HTTP")
	flags.StringArrayVar(&headers, "header", nil, "send a `HEADER`, as 'Name: value', with each ${VARIABLE} filled in")
	command.AddCommand(newMCPServe(a), newMCPList(a))
	command.AddCommand(newServerChoices(a)...)
	return command
}

var variableUse = regexp.MustCompile(`\$\{\w+\}`)

// remoteAt never repeats the address or a header's value, since either may hold a secret.
func remoteAt(address string, headers []string) (remote mcp.Remote, err error) {
	remote.Header = http.Header{}
	if remote.URL, err = url.Parse(address); err != nil || remote.URL.Host == "" || remote.URL.Scheme != "http" && remote.URL.Scheme != "https" {
		return remote, errors.New("--url must be an http or https address")
	}
	for _, header := range headers {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return remote, errors.New("--header must have the form 'Name: value'")
		}
		remote.Header.Add(strings.TrimSpace(name), strings.TrimSpace(variableUse.ReplaceAllStringFunc(value, func(use string) string {
			text := os.Getenv(use[2 : len(use)-1])
			if text == "" {
				err = fmt.Errorf("the header %s needs %s, which is not set", name, use)
			}
			return text
		})))
	}
	return remote, err
}

func newMCPServe(a *app) *cobra.Command {
	var agent string
	command := &cobra.Command{
		Use:     "serve",
		Short:   "Give an agent tools to check an action, ask for approval, read its outcome and run the gate",
		Long:    "It is an MCP server on the standard streams. None of its tools approves or completes.",
		Example: "  claude mcp add writ -- writ mcp serve",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if agent != "" {
				if err := oneOf("agent", []string{agent}, agentNames()); err != nil {
					return err
				}
			}
			ctx, cancel := interruptible()
			defer cancel()
			if err := mcp.Serve(ctx, a.daemon(), agent); ctx.Err() == nil {
				return err
			}
			return nil
		},
	}
	command.Flags().StringVar(&agent, "agent", "", "the `NAME` of the agent whose commands it asks about; by default its client's own name tells")
	return command
}
