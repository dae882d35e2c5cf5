package console

import (
	"net"
	"net/netip"
	"strings"
	"testing"
)

func TestChooseAddress(t *testing.T) {
	const live = net.FlagUp | net.FlagRunning
	on := func(name, ip string, flags net.Flags) attachment {
		return attachment{name, flags, netip.MustParseAddr(ip)}
	}
	unfit := []attachment{
		on("lo", "127.0.0.1", live|net.FlagLoopback), on("eth1", "203.0.113.7", live), on("eth2", "169.254.3.4", live),
		on("eth3", "192.168.9.9", net.FlagUp), on("docker0", "172.17.0.1", live), on("vEthernet (WSL)", "172.20.0.1", live),
		on("office", "10.8.0.2", live|net.FlagPointToPoint), on("wlan0", "fd00::5", live), on("wwan0", "100.64.0.9", live),
	}
	one := append([]attachment{on("wlan0", "192.168.1.20", live)}, unfit...)
	two := append([]attachment{on("eth0", "10.0.0.5", live)}, one...)
	for _, c := range []struct {
		asked, current string
		attached       []attachment
		want, refused  string
	}{
		{attached: one, want: "192.168.1.20:0"},
		{attached: unfit, refused: "no private address"},
		{attached: two, refused: "10.0.0.5 on eth0, 192.168.1.20 on wlan0"},
		{current: "10.0.0.5:7443", attached: one, want: "10.0.0.5:7443"},
		{asked: "10.0.0.5", current: "10.0.0.5:7443", want: "10.0.0.5:7443"},
		{asked: "10.0.0.5:8443", current: "10.0.0.5:7443", want: "10.0.0.5:8443"},
		{asked: "10.0.0.6", current: "10.0.0.5:7443", want: "10.0.0.6:0"},
		{asked: "203.0.113.7:7443", attached: one, want: "203.0.113.7:7443"},
		{asked: "[FD00:0::5]:7443", want: "[fd00::5]:7443"},
		{asked: "0.0.0.0:7443", refused: "every interface"},
		{asked: "[::]:7443", refused: "every interface"},
		{asked: "::ffff:0.0.0.0", refused: "every interface"},
		{asked: ":7443", refused: "not an IP address"},
		{asked: "laptop.local:7443", refused: "not an IP address"},
		{asked: "10.0.0.5:70000", refused: "not an IP address"},
		{asked: "[fe80::1%eth0]:7443", refused: "cannot open"},
		{asked: "10.0.0.5:443", refused: "port 443"},
	} {
		current, _ := netip.ParseAddrPort(c.current)
		got, err := chooseAddress(c.asked, current, c.attached)
		if c.refused == "" && (err != nil || got.String() != c.want) {
			t.Errorf("%q with phones at %q: got %s, %v; want %s", c.asked, c.current, got, err, c.want)
		} else if c.refused != "" && (err == nil || !strings.Contains(err.Error(), c.refused) || !strings.Contains(err.Error(), "--address")) {
			t.Errorf("%q: got %s, %v; want a refusal that says %q and names the flag", c.asked, got, err, c.refused)
		}
	}
}
