package daemon

import (
	"context"

	"github.com/writ/writ/internal/console"
	"github.com/writ/writ/internal/console/device"
)

// A way into the console is the operator's credential in another form, so only the operator's channel gives one.
var (
	OpenConsole = register("console/open", operatorOnly, func(_ context.Context, s *server, opening console.Opening, _ caller) (console.Link, error) {
		return s.console.Open(opening)
	})
	PairPhone = register("console/pair", operatorOnly, func(_ context.Context, s *server, pairing console.Pairing, _ caller) (console.Offer, error) {
		return s.console.Pair(pairing)
	})
	ListDevices = register("console/devices", operatorOnly, func(_ context.Context, s *server, _ string, _ caller) ([]device.Device, error) {
		return s.console.Devices().All()
	})
	RevokeDevice = register("console/revoke", operatorOnly, func(_ context.Context, s *server, id string, _ caller) (device.Device, error) {
		return s.console.Revoke(id)
	})
)
