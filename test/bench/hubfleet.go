//go:build linux

package main

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"log"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/writ/writ/internal/evidence/authority"
	"github.com/writ/writ/internal/guard/mandate"
	"github.com/writ/writ/internal/hub/hubtest"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/team"
	"github.com/writ/writ/internal/hub/wire"
	"github.com/writ/writ/verify/format"
)

const tenant = "bench"

// A fleet is the built hub, its database, and the daemons of one tenant, each with a connection of its own.
type fleet struct {
	*lab
	postgres *hubtest.Postgres
	database string
	replica  *hubtest.Replica
	registry format.Hash

	credentials [daemons]wire.Credential
	clients     [daemons]http.Client
}

func (l *lab) newFleet() *fleet {
	f := &fleet{lab: l, postgres: must(hubtest.NewPostgres())}
	_, url, err := f.postgres.NewDatabase()
	if f.database = url; err == nil {
		f.replica, err = hubtest.NewReplica(filepath.Join(l.bin, "writ"), l.dir, url)
	}
	if err != nil {
		f.postgres.Close()
		log.Panic(err)
	}
	return f
}

func (f *fleet) close() {
	f.replica.Kill()
	f.postgres.Close()
}

// enrol has each daemon join, and present the commission. Only here is the hub helped: it is told that they all have one ledger's id.
func (f *fleet) enrol(commission []byte) {
	ctx := context.Background()
	identity := authority.Identity{Product: hubtest.Identity.Product, Code: must(authority.Measure(filepath.Join(f.bin, "writ"), ""))}
	h := must(team.Open(ctx, f.database, "", identity))
	defer h.Close()
	check(h.AddTenant(ctx, tenant))
	check(h.Keeper(tenant).Adopt(ctx, f.signRegistry()))
	for daemon := range daemons {
		f.clients[daemon].Transport = new(http.Transport)
		join := wire.Join{Token: must(h.Keeper(tenant).Invite(ctx, "developer@example.com")).String(), Secret: rand.Text(), Ledger: format.Name(fmt.Sprint("ledger", daemon))}
		var joined mandate.JoinRecord
		check(json.Unmarshal(f.post(daemon, wire.JoinPath, format.Encode(join)), &joined))
		f.credentials[daemon] = wire.Credential{Tenant: tenant, Machine: joined.Enrolment.Machine, Secret: join.Secret}
	}
	check(h.DB.In(ctx, tenant, func(s *store.Scope) error {
		return s.Exec("UPDATE machines SET ledger_id = ?", string(must(format.ParseCommission(commission)).Ledger))
	}))
	for daemon := range daemons {
		f.post(daemon, wire.SyncPath, format.Encode(wire.Sync{Commissions: []jsontext.Value{commission}, Statement: f.registry}))
	}
}

func (f *fleet) signRegistry() []byte {
	root := must(authority.NewRoot())
	statement := format.Statement{Body: format.Body{Tenant: tenant, Registry: &format.Registry{
		Serial: 1, Roots: []format.ListedRoot{{ID: root.Public.ID(), Name: "treasury"}}, Resources: []format.Resource{{Name: "account", Funds: "1000000"}},
		Actions: []format.Mapping{{Kind: "transfer", Resource: "account", Command: []string{"bank", "transfer"}, Argument: "--amount", Amount: "0"}},
		Constraints: []format.Constraint{{
			Name: "reserve", Type: format.Floor, Resource: "account", Amount: "25", Root: "treasury", From: format.TimeOf(time.Now()), Until: format.TimeOf(time.Now().AddDate(1, 0, 0)),
		}},
	}}}
	check(root.Endorse(&statement))
	f.registry = statement.Body.ID()
	return format.Encode(statement)
}

func (f *fleet) post(daemon int, path string, body []byte) []byte {
	request := must(http.NewRequest(http.MethodPost, "http://"+f.replica.Address+path, bytes.NewReader(body)))
	request.Header.Set("Authorization", f.credentials[daemon].Header())
	request.Header["Idempotency-Key"] = nil
	response, err := f.clients[daemon].Do(request)
	check(err)
	defer response.Body.Close()
	said := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		log.Panicf("%s gives %d: %s", path, response.StatusCode, said)
	}
	return said
}

func (f *fleet) ask(daemon, _ int) {
	f.post(daemon, wire.SyncPath, format.Encode(wire.Sync{Statement: f.registry}))
}

// forward insists on the countersignature, or a batch that was passed over would pass for speed.
func (f *fleet) forward(daemon int, b *batch) {
	if said := f.post(daemon, wire.SyncPath, b.call); !bytes.Contains(said, []byte(`"witness"`)) || !bytes.Contains(said, fmt.Appendf(nil, `"size":%d`, b.end)) {
		log.Panicf("the batch is not taken: %.300s", said)
	}
}

func (f *fleet) reserve(daemon, _ int) {
	f.post(daemon, wire.ReservePath, format.Encode(format.Reservation{
		ID: format.Name(strings.ToLower(rand.Text())), ActionHash: format.KeyID.Digest([]byte(rand.Text())), Machine: string(f.credentials[daemon].Machine),
		Draw: format.Draw{Kind: "transfer", Resource: "account", Amount: "1"}, Registry: f.registry, Until: format.TimeOf(time.Now().Add(time.Hour)),
	}))
}
