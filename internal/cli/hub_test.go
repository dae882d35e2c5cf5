//go:build unix

package cli

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/writ/writ/internal/host/home"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/link"
	"github.com/writ/writ/internal/writtest"
)

func TestAKeepersCommands(t *testing.T) {
	url, dir := hubtest.Start(t).Database(t), t.TempDir()
	t.Chdir(dir)
	for name, value := range map[string]string{"HOME": dir, "WRIT_HOME": filepath.Join(dir, "writ"), home.ChannelVariable: "", hubDatabaseVariable: url, hubPassphraseVariable: ""} {
		t.Setenv(name, value)
	}
	defer func(out, errs *os.File) { os.Stdout, os.Stderr = out, errs }(os.Stdout, os.Stderr)
	for _, step := range []struct {
		args string
		exit int
		want string
	}{
		{"people", 2, "no tenant yet"},
		{"tenant add acme --admin nobody", 2, "not an e-mail address"},
		{"tenant add acme --admin Lead@Example.com", 0, "Added the tenant acme"},
		{"tenant add acme", 1, "already"},
		{"role dev@example.com approver", 0, "approver"},
		{"role dev@example.com none", 0, "none"},
		{"people --json", 0, "\n" + `{"person":"lead@example.com","role":"admin"}` + "\n"},
		{"invite dev@example.com", 0, "\nwrit-join:acme:"},
		{"machines", 0, "No machine has joined"},
		{"retire absent", 1, "no machine absent"},
		{"checkpoint absent", 1, "no such machine"},
		{"webhook set https://chat.example/hidden", 0, "\nwhsec_"},
		{"webhook show --json", 0, `{"host":"chat.example","waiting":0}`},
		{"webhook remove", 0, "no webhook"},
		{"anchor -o anchor.json", 0, ""},
		{"adopt anchor.json", 2, "anchor.json: "},
		{"export -o team.writ", 0, "Wrote team.writ"},
		{"tenant add other", 0, "Added"},
		{"tenant list", 0, "\nacme\nother\n"},
		{"people", 2, "--tenant"},
		{"people --tenant other", 0, "Nobody has a role in other"},
		{"people --tenant absent", 1, "no tenant absent"},
		{"serve --listen :0", 2, "plain HTTP"},
	} {
		output, err := os.Create("output")
		writtest.Must(t, err)
		os.Stdout, os.Stderr = output, output
		exit := Main(strings.Fields("hub " + step.args))
		writtest.Must(t, output.Close())
		if said, _ := os.ReadFile("output"); exit != step.exit || !strings.Contains("\n"+string(said), step.want) {
			t.Errorf("writ hub %s: exit %d\n%s", step.args, exit, said)
		}
	}
}

func TestALedgerBehindItsCopyIsCalledSo(t *testing.T) {
	var out strings.Builder
	p := &printer{w: bufio.NewWriter(&out)}
	p.hub(&link.Status{Forwarded: 15, Records: 12, Reached: time.Now()})
	if writtest.Must(t, p.w.Flush()); !strings.Contains(out.String(), "older copy") {
		t.Error(out.String())
	}
}
