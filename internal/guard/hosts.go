package guard

import (
	"errors"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/evidence/ledger"
)

// OpenHosts lets a workspace's box reach these hosts until a time. One in the past closes them.
func (g *Guard) OpenHosts(open HostsRecord) error {
	for _, host := range open.Hosts {
		if err := config.CheckHost(host); err != nil {
			return err
		}
	}
	return g.Ledger.Write(func(tx *ledger.Tx) error {
		_, err := tx.Append(open)
		for _, host := range open.Hosts {
			err = errors.Join(err, tx.Exec("INSERT OR REPLACE INTO open_hosts VALUES (?, ?, ?)", open.Workspace, host, open.Until))
		}
		return errors.Join(err, tx.Exec("DELETE FROM open_hosts WHERE until <= ?", tx.Now.Format(ledger.TimeFormat)))
	})
}

// Hosts returns the hosts that are open to a workspace's box now. After a fault none is.
func (g *Guard) Hosts(workspace string) (hosts []string) {
	rows, err := g.Ledger.Rows("SELECT host FROM open_hosts WHERE workspace = ? AND until > ?", workspace, g.Now().UTC().Format(ledger.TimeFormat))
	if err != nil {
		return nil
	}
	defer rows.Close()
	for rows.Next() {
		var host string
		if rows.Scan(&host) == nil {
			hosts = append(hosts, host)
		}
	}
	if rows.Err() != nil {
		return nil
	}
	return hosts
}
