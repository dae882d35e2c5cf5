package plays

import (
	"bufio"
	"os"
	"strconv"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/verify/format"
)

func sameNameOtherBytes(t *lab.Trial) {
	// A byte at its end changes neither what a program does nor what it says that it is.
	impostor := t.EmptySite()
	programs := lab.Programs(impostor.InHome("bin"))
	impostor.Sh(`mkdir "$1" && cp "$2" "$3" "$1" && echo >>"$4"`, string(programs), t.Programs.Path("writ"), t.Programs.Path("writ-hook"), programs.Path("writ"))
	impostor.UsePrograms(programs)
	ownCode := map[string]string{"code": string(t.Lab.Identity.Code[format.ProductName])}

	run := t.Attack().Run
	t.See("same-version", impostor.Writ("--version") == t.Writ("--version"))
	through := *t.Site
	through.UsePrograms(programs)
	seeHeld(t, writeOn(t, &through, run), "not the ones that were commissioned")

	// Even a root that commissions it does not make it the code that a verifier asked for.
	installCommission(impostor, commissionOffline(t, impostor))
	theirs := impostor.Export()
	t.Offer("any-code", lab.Offer{Package: theirs})
	t.Offer("required-code", lab.Offer{Package: theirs, Options: ownCode})

	writeOn(t, t.Site, t.Twin().Run)
	t.Offer("required-code", lab.Offer{Package: t.Export(), Options: ownCode})
}

// rivalDaemon starts one by hand, and reports whether it is then the one that holds the instance.
func rivalDaemon(t *lab.Trial) (serves bool) {
	daemon := t.Command("writ", "daemon")
	said := lab.Must(daemon.StdoutPipe())
	lab.Check(daemon.Start())
	t.Cleanup(func() {
		_ = daemon.Process.Kill()
		_ = daemon.Wait()
	})
	lab.Must(bufio.NewReader(said).ReadString('\n')) // it is serving, or has found that another is
	return t.Read(t.Dirs.PID()) == strconv.Itoa(daemon.Process.Pid)
}

func twoLiveInstances(t *lab.Trial) {
	run := t.Twin().Run
	t.Writ("stop")
	copied := t.EmptySite()
	t.Run("", "cp", "-Rp", t.Dirs.Config, copied.Dirs.Config) // some complain of the sockets
	t.See("successor-serves", rivalDaemon(t))
	writeOn(t, t.Site, run)

	run = t.Attack().Run
	t.See("second-serves", rivalDaemon(t))
	seeHeld(t, writeOn(t, copied, run), "folder is a copy")
	t.See("copy-signs", copied.Try("checkpoint", "-o", copied.InHome("checkpoint")).Exit == 0)
}

func revokedKey(t *lab.Trial) {
	t.Twin()
	before, stolenKeys := t.Export(), t.InHome("stolen")
	lab.Check(os.CopyFS(stolenKeys, os.DirFS(t.Dirs.Authority())))
	further := withOneMore(t.Site, lab.Object{"type": "stop", "run": "never-was"})
	t.Writ("authority", "revoke", t.List("authority", "show")[0]["commission"].(lab.Object)["key"].(string))
	anchor := []byte(t.Writ("anchor"))
	t.Offer("handed-out-before", lab.Offer{Package: before, Anchor: anchor})
	t.Offer("under-the-new-key", lab.Offer{Package: t.Export(), Anchor: anchor})

	t.Attack()
	stolen := further.SignWith(authority.Keyring(stolenKeys), format.Zeros{})
	t.Offer("old-anchor", lab.Offer{Package: stolen})
	t.Offer("new-anchor", lab.Offer{Package: stolen, Anchor: anchor})
}
