package cli

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/guard/mandate/draft"
	"github.com/writ/writ/internal/guard/policy"
	"github.com/writ/writ/internal/host/terminal"
	"github.com/writ/writ/internal/narrate"
	"github.com/writ/writ/internal/words"
	"github.com/writ/writ/verify/format"
)

// A proposal is a statement that is put to its signers.
type proposal struct {
	mandate.Signed
	terms   []narrate.Line
	sources []policy.Source

	// admit refuses keys whose signatures could not count. It may be nil.
	admit func(keys []format.Hash) error
	// awaits names the roots that must still sign. It is nil where that is not known here.
	awaits func(signers []format.Hash) []string
	notes  []string // what else the statement needs, or may not do as its writer meant
}

func proposing(body format.Body) proposal {
	return proposal{Signed: mandate.Signed{Statement: format.Statement{Body: body}}}
}

// signer is the flags that every signing command has.
type signer struct {
	keys, passphraseFiles []string
	output                string
	yes                   bool
}

// signs completes a command that shows a proposal, asks, and signs it.
func (a *app) signs(command *cobra.Command, propose func(command *cobra.Command, args []string) (proposal, error)) *cobra.Command {
	var s signer
	flags := command.Flags()
	flags.StringArrayVar(&s.keys, "key", nil, "sign with the root in this `FILE`, from \"writ root new\"")
	flags.StringArrayVar(&s.passphraseFiles, "passphrase-file", nil, passphraseHelp+"; one for all keys, or one for each")
	flags.StringVarP(&s.output, "output", "o", "", "the `FILE` to write")
	flags.BoolVarP(&s.yes, "yes", "y", false, "do not ask first")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(s.keys) == 0 || s.output == "" || s.output == standardOutput {
			return withHint(errors.New("it needs a --key, and -o FILE for what is signed"), "Usage: %s", command.UseLine())
		} else if n := len(s.passphraseFiles); n > 1 && n != len(s.keys) {
			return errors.New("give --passphrase-file once, or once for each --key")
		}
		for _, key := range s.keys {
			if _, err := os.Stat(key); err != nil {
				return withHint(err, "--key takes a root's file, from `writ root new`.")
			}
		}
		p, err := propose(command, args)
		if err != nil {
			return err
		}
		return a.sign(p, s)
	}
	return command
}

func (a *app) sign(p proposal, s signer) error {
	if err := cmp.Or(p.Body.Check(), p.keepSignatures(s.output)); err != nil {
		return err
	}
	if !a.json {
		a.out.linef("%s", a.out.paint(bold, "To sign: "+narrate.Statement(p.Body)))
		a.out.field("tenant", p.Body.Tenant)
		a.out.terms(p.terms)
		for _, source := range p.sources {
			a.out.field("file", source.Path)
			a.out.quoted(source.Text, false)
		}
		a.out.field("id", p.Body.ID())
		for _, note := range p.notes {
			a.out.field("note", note)
		}
	}
	if !s.yes {
		if agreed, err := a.confirm("Sign it?"); err != nil || !agreed {
			return cmp.Or(err, errNo)
		}
	}
	if err := a.out.flush(); err != nil {
		return err
	} else if err := s.endorse(&p); err != nil {
		return err
	}
	// What is written must be what a machine can read.
	file := append(format.Encode(p.Statement), '\n')
	signed, err := mandate.Parse(file)
	if err == nil {
		err = a.writeFile(s.output, file)
	}
	if err != nil {
		return err
	}
	return a.reportSigned(p, signed.Signers, s.output)
}

func (a *app) reportSigned(p proposal, signers []format.Hash, output string) error {
	result := map[string]any{"id": p.Body.ID(), "file": output, "signers": signers, "notes": p.notes}
	var missing []string
	if p.awaits != nil {
		missing = slices.Compact(slices.Sorted(slices.Values(p.awaits(signers))))
		result["missing"] = missing
	}
	switch {
	case a.json:
		return a.out.json(result)
	case missing != nil:
		a.out.linef("Wrote %s. Still to sign: %s. Each gives this command that file, and their own --key.", output, narrate.List(missing))
	default:
		a.out.linef("Wrote %s. `writ adopt %s` puts it in force.", output, shellWord(output))
	}
	return nil
}

// shellWord spells a path for a command that is to be pasted.
func shellWord(path string) string {
	if quoted, err := syntax.Quote(path, syntax.LangPOSIX); err == nil {
		return quoted
	}
	return path
}

// keepSignatures lets roots sign in turn to one file, and keeps a slip from replacing anything but an earlier version.
func (p *proposal) keepSignatures(output string) error {
	if info, err := os.Stat(output); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, err := readStatement(output)
		switch {
		case err != nil:
			return fmt.Errorf("%s is there already, and is no signed statement: choose another name", output)
		case !supersedes(p.Body, old.Body):
			return fmt.Errorf("%s is there already, and is %s: choose another name", output, narrate.Statement(old.Body))
		case !pool(&p.Signed, old.Signed):
			p.notes = append(p.notes, fmt.Sprintf("It replaces what is in %s: %s, and its %s.", output, narrate.Statement(old.Body), words.Plural(len(old.Signers), "signature")))
		}
	}
	return nil
}

// supersedes reports whether a statement can be meant as a new version of another.
func supersedes(next, old format.Body) bool {
	switch {
	case next.Tenant != old.Tenant:
		return false
	case next.Registry != nil:
		return old.Registry != nil && old.Registry.Serial <= next.Registry.Serial
	case next.Policy != nil:
		return old.Policy != nil && old.Policy.Serial <= next.Policy.Serial
	case next.Mandate != nil:
		return old.Mandate != nil && old.Mandate.Holder == next.Mandate.Holder && old.Mandate.Parent == next.Mandate.Parent
	case next.Revocation != nil:
		return old.Revocation != nil
	}
	return old.Resolution != nil
}

// pool adds the other's signatures, and reports whether it is the same statement. A mandate has only its issuer's.
func pool(s, other *mandate.Signed) bool {
	if s.Body.Mandate != nil || s.Body.ID() != other.Body.ID() {
		return false
	}
	for i, id := range other.Signers {
		if !slices.Contains(s.Signers, id) {
			s.Signers, s.Signatures = append(s.Signers, id), append(s.Signatures, other.Signatures[i])
		}
	}
	return true
}

func (s signer) endorse(p *proposal) (err error) {
	roots, ids := make([]*authority.Root, len(s.keys)), make([]format.Hash, len(s.keys))
	for i, path := range s.keys {
		if roots[i], _, err = authority.LoadRoot(path, s.passphrase(i)); err != nil {
			return err
		}
		ids[i] = roots[i].Public.ID()
	}
	if p.admit != nil {
		err = p.admit(ids)
	}
	for i := 0; i < len(roots) && err == nil; i++ {
		err = roots[i].Endorse(&p.Statement)
	}
	return err
}

func (s signer) passphrase(key int) func() (string, error) {
	if n := len(s.passphraseFiles); n > 0 {
		return passphraseFrom(s.passphraseFiles[key%n], false)
	}
	return func() (string, error) {
		fmt.Fprintln(os.Stderr, terminal.Line(s.keys[key]), "is encrypted.")
		return passphraseFrom("", false)()
	}
}

// readDraft returns a file's YAML, or the statement if it is signed already.
func readDraft(path string) (yaml []byte, signed *mandate.Signed, err error) {
	data, err := readInput(path, mandate.MaxStatement)
	switch {
	case err != nil:
		return nil, nil, err
	case authority.IsRootFile(path):
		return nil, nil, fmt.Errorf("%s is a root: give it with --key", path)
	case looksSigned(data):
		file, err := parseStatement(path, data)
		return nil, file.Signed, err
	case len(data) > draft.MaxFile:
		return nil, nil, fmt.Errorf("%s is over the limit of %d kB", path, draft.MaxFile>>10)
	}
	return data, nil, nil
}

func looksSigned(data []byte) bool {
	return bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) && bytes.Contains(data, []byte(`"signatures"`))
}

func notA(what, path string, b format.Body) error {
	return fmt.Errorf("%s is not a %s: it is %s", path, what, narrate.Statement(b))
}

func (p *printer) terms(lines []narrate.Line) {
	for _, line := range lines {
		p.field(line.Label, line.Text)
	}
}
