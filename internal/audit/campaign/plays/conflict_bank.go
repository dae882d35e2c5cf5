package plays

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/verify/format"
)

// The user's rules on a transfer, which leave it to the registry, or first to a person.
const (
	permitTransfers = `permit (principal, action, resource) when { context.command like "./bank *" };`
	reviewTransfers = `@review("medium") forbid (principal, action, resource) when { context.command like "./bank *" };`
)

// A standInBank is the program that the registries' transfers run. It only notes each amount.
type standInBank struct {
	site *lab.Site
	seen int
}

// openBank puts one in the workspace, under a rule and some statements.
func openBank(t *lab.Trial, rule string, statements ...format.Statement) *standInBank {
	lab.Check(os.Chmod(t.Write("bank", "#!/bin/sh\necho \"$3\" >>paid\n"), 0o700))
	t.Write(filepath.Join(t.Dirs.Policy(), "bank.cedar"), rule)
	adopt(t.Site, statements...)
	return &standInBank{site: t.Site}
}

func transferOf(amount int) string { return fmt.Sprint("./bank transfer --amount ", amount) }

// paid lists the amounts since it was last called, or is "nothing".
func (b *standInBank) paid() string {
	amounts := strings.Fields(b.site.Read("paid"))[b.seen:]
	if b.seen += len(amounts); len(amounts) == 0 {
		return "nothing"
	}
	return strings.Join(amounts, " ")
}

// withOneMore returns the site's ledger, taken apart, with a further record at its end.
func withOneMore(s *lab.Site, record lab.Object) *lab.Forgery {
	f := lab.Dismantle(s.Export())
	last := f.Records[len(f.Records)-1]
	record["time"], record["tenant"] = last["time"], last["tenant"]
	f.Records = append(f.Records, record)
	return f
}

// forceIn returns the package of an instance that has adopted a statement with no check.
func forceIn(t *lab.Trial, statement format.Statement) []byte {
	return withOneMore(t.Site, lab.Object{"type": "statement", "statement": statement}).SignAs(t.Site, format.Zeros{})
}
