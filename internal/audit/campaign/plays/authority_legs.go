package plays

import (
	"slices"
	"time"

	"github.com/writ/writ/internal/audit/campaign/lab"
	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/verify/format"
)

// commissionOffline has a new instance ask for its first commission, and returns the line that the lab's root signs.
func commissionOffline(t *lab.Trial, s *lab.Site) []byte {
	s.Writ("authority", "renew", "--custody", string(format.Offline), "--tenant", string(lab.Tenant))
	request := lab.Must(authority.ParseRequest([]byte(s.Read(s.Keyring().RequestFile()))))
	return lab.Must(t.Lab.Root.Sign(request, authority.Terms{Custody: format.Offline, Now: time.Now(), Validity: authority.DefaultValidity}))
}

func installCommission(s *lab.Site, line []byte) lab.Output {
	return s.Try("authority", "install", s.Write(s.InHome("commission.json"), string(line)))
}

// withTwoLegs returns a commission's line without one leg, and the line with that leg spoilt.
func withTwoLegs(line []byte, algorithm string) (missing, spoilt []byte) {
	c, at := lab.Must(format.ParseCommission(line)), slices.Index(format.Algorithms, algorithm)
	missing = format.Line(format.CommissionTag, c.Commission, slices.Delete(slices.Clone(c.Envelope), at, at+1))
	c.Envelope[at].Signature[1] ^= 1
	return missing, format.Line(format.CommissionTag, c.Commission, c.Envelope)
}

func missingLeg(t *lab.Trial) {
	const firstCommission = 2 // its place among a package's lines
	s := t.EmptySite()
	line := commissionOffline(t, s)
	refuses := func(line []byte) bool { return installCommission(s, line).Says("three signatures do not all verify") }
	commissions := func() int { return len(s.List("log", "--type", "commission")) }

	t.Attack()
	missing, spoilt := withTwoLegs(line, t.With("leg"))
	t.See("instance-refuses-missing", refuses(missing))
	t.See("instance-refuses-spoilt", refuses(spoilt))
	t.See("commissions", commissions())

	whole := t.Export()
	f := lab.Dismantle(whole)
	missing, spoilt = withTwoLegs(f.Head[firstCommission], t.With("leg"))
	f.Head[firstCommission] = missing
	t.Offer("verifier-missing", lab.Offer{Package: f.Bytes()})
	f.Head[firstCommission] = spoilt
	t.Offer("verifier-spoilt", lab.Offer{Package: f.Bytes()})

	t.Twin()
	t.See("install-exit", installCommission(s, line).Exit)
	t.See("commissions", commissions())
	t.Offer("verifier", lab.Offer{Package: whole})
}
