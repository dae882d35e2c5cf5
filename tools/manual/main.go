// Command manual writes the man pages and shell completions that a release holds.
// SOURCE_DATE_EPOCH dates the pages.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"

	"github.com/writ/writ/internal/cli"
	"github.com/writ/writ/verify/command"
)

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: manual FOLDER")
		os.Exit(2)
	}
	share := os.Args[1]
	if err := errors.Join(writeCompletions(share), writePages(filepath.Join(share, "man", "man1"))); err != nil {
		fmt.Fprintln(os.Stderr, "manual:", err)
		os.Exit(1)
	}
}

// writeCompletions puts each script where its shell looks, under a prefix's share folder.
func writeCompletions(share string) error {
	writ := cli.Tree()
	for name, write := range map[string]func(string) error{
		"bash-completion/completions/writ":    func(path string) error { return writ.GenBashCompletionFileV2(path, true) },
		"fish/vendor_completions.d/writ.fish": func(path string) error { return writ.GenFishCompletionFile(path, true) },
		"powershell/writ.ps1":                 writ.GenPowerShellCompletionFileWithDesc,
		"zsh/site-functions/_writ":            writ.GenZshCompletionFile,
	} {
		path := filepath.Join(share, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := write(path); err != nil {
			return err
		}
	}
	return nil
}

func writePages(folder string) error {
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	for _, program := range []*cobra.Command{cli.Tree(), verifier(), hook()} {
		program.DisableAutoGenTag = true
		quoteHelp(program)
		if err := doc.GenManTree(program, &doc.GenManHeader{Source: "Writ", Manual: "Writ Manual"}, folder); err != nil {
			return err
		}
	}
	return nil
}

// verifier describes writ-verify, which has no tree of commands, by its own help.
func verifier() *cobra.Command {
	var help strings.Builder
	command.Main([]string{"--help"}, nil, &help, os.Stderr)
	return &cobra.Command{Use: "writ-verify --anchor FILE PACKAGE", Short: "Verify a package of Writ's evidence", Long: help.String()}
}

func hook() *cobra.Command {
	return &cobra.Command{
		Use:   "writ-hook AGENT EVENT",
		Short: "Put an agent's tool call to Writ",
		Long:  "Agents run this before and after each tool call. `writ init` sets that up. Keep it in the same folder as writ.",
	}
}

var (
	markup      = regexp.MustCompile("`[^`]*`|" + `[\\*_<>\[\]]`)
	indentation = regexp.MustCompile(`(?m)^  `)
)

// quoteHelp rewrites help, which is plain text, as the Markdown that cobra takes it for.
func quoteHelp(command *cobra.Command) {
	paragraphs := strings.Split(strings.TrimSpace(cmp.Or(command.Long, command.Short)), "\n\n")
	for i, paragraph := range paragraphs {
		if paragraphs[i] = quote(paragraph); indentation.MatchString(paragraph) {
			paragraphs[i] = "```\n" + paragraph + "\n```"
		}
	}
	command.Long = strings.Join(paragraphs, "\n\n")
	command.Example = indentation.ReplaceAllString(command.Example, "")
	command.NonInheritedFlags().VisitAll(func(flag *pflag.Flag) {
		_, usage := pflag.UnquoteUsage(flag)
		flag.Usage = quote(usage)
	})
	for _, child := range command.Commands() {
		quoteHelp(child)
	}
}

// quote escapes markup, except between backquotes, where it has no effect.
func quote(text string) string {
	return markup.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '`' {
			return match
		}
		return `\` + match
	})
}
