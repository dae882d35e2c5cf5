package console

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
)

// A need is something that the operator must add before a phone can be invited, in a terminal or on the page.
type need struct{ why, inTerminal, onPage string }

func (n need) Error() string { return n.why + ": " + n.inTerminal }

func needAddress(format string, args ...any) error {
	return need{fmt.Sprintf(format, args...), "give an address that the phone can reach, with --address IP[:PORT]", "give an address that the phone can reach"}
}

// An attachment is one address of one of this machine's interfaces.
type attachment struct {
	name  string
	flags net.Flags
	ip    netip.Addr
}

// attachments leaves out what it cannot read, and the operator is then asked for an address.
func attachments() (all []attachment) {
	interfaces, _ := net.Interfaces()
	for _, i := range interfaces {
		addresses, _ := i.Addrs()
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				all = append(all, attachment{i.Name, i.Flags, prefix.Addr()})
			}
		}
	}
	return all
}

// virtualInterfaces start the names of those that lead to containers, virtual machines and tunnels, where no phone is.
var virtualInterfaces = []string{
	"br-", "bridge", "cni", "docker", "flannel", "incusbr", "lxcbr", "lxdbr", "podman", "tap", "tun", "utun",
	"vboxnet", "veth", "virbr", "virtualbox", "vmnet", "vmware", "wg", "zt",
}

// onLocalNetwork is for IPv4 only, as a machine's IPv6 addresses come and go.
func (a attachment) onLocalNetwork() bool {
	const live = net.FlagUp | net.FlagRunning
	return a.ip.Is4() && a.ip.IsPrivate() && a.flags&(live|net.FlagLoopback|net.FlagPointToPoint) == live &&
		!slices.ContainsFunc(virtualInterfaces, func(start string) bool { return strings.HasPrefix(strings.ToLower(a.name), start) })
}

// chooseAddress returns where to listen for phones, with port 0 for any. current is where some are paired, if any are.
func chooseAddress(asked string, current netip.AddrPort, attached []attachment) (netip.AddrPort, error) {
	if asked != "" {
		address, err := parseAddress(asked)
		if err == nil && address.Port() == 0 && address.Addr() == current.Addr() {
			return current, nil
		}
		return address, err
	} else if current.IsValid() {
		return current, nil
	}
	var chosen netip.Addr
	var found []string
	for _, a := range attached {
		if a.onLocalNetwork() {
			chosen, found = a.ip, append(found, fmt.Sprintf("%s on %s", a.ip, a.name))
		}
	}
	switch len(found) {
	case 0:
		return netip.AddrPort{}, needAddress("this machine has no private address on a local network")
	case 1:
		return netip.AddrPortFrom(chosen, 0), nil
	}
	return netip.AddrPort{}, needAddress("this machine has several private addresses (%s)", strings.Join(found, ", "))
}

// parseAddress takes only what a browser will name in the same way, since the door answers to nothing else.
func parseAddress(text string) (netip.AddrPort, error) {
	address, err := netip.ParseAddrPort(text)
	if ip, bareErr := netip.ParseAddr(text); bareErr == nil {
		address, err = netip.AddrPortFrom(ip, 0), nil
	}
	ip := address.Addr().Unmap()
	switch {
	case err != nil:
		return netip.AddrPort{}, needAddress("%.60q is not an IP address, with or without a port", text)
	case ip.IsUnspecified():
		return netip.AddrPort{}, needAddress("%s stands for every interface, and the console listens on only one", ip)
	case ip.IsMulticast() || ip.Zone() != "":
		return netip.AddrPort{}, needAddress("a browser cannot open %s", ip)
	case address.Port() == 443:
		return netip.AddrPort{}, needAddress("the console cannot use port 443")
	}
	return netip.AddrPortFrom(ip, address.Port()), nil
}
