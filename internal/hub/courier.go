package hub

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/writ/writ/internal/host/proxy"
	"github.com/writ/writ/internal/hub/store"
	"github.com/writ/writ/internal/hub/team"
)

const (
	deliveriesAtOnce = 8
	deliveryLimit    = team.DeliveryLease / 2
)

var errPrivate = errors.New("its address is not a public one, and the hub was not started with --webhook-private for it")

// A courier takes announcements to webhooks.
type courier struct {
	hub     *team.Hub
	url     string // the hub's own
	metrics *metrics
	client  *http.Client
}

func mayCall(address netip.Addr, private []netip.Prefix) bool {
	return proxy.Public(address) || slices.ContainsFunc(private, func(p netip.Prefix) bool { return p.Contains(address.Unmap()) })
}

// webhookClient checks the very address that it connects to, so DNS changes nothing. It uses no proxy, and follows no redirect.
func webhookClient(private []netip.Prefix) *http.Client {
	dialer := net.Dialer{Control: func(_, address string, _ syscall.RawConn) error {
		if to, err := netip.ParseAddrPort(address); err != nil || !mayCall(to.Addr(), private) {
			return errPrivate
		}
		return nil
	}}
	return &http.Client{
		Timeout:       deliveryLimit,
		Transport:     &http.Transport{DialContext: dialer.DialContext, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeader},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// run delivers until ctx ends. A try that is cut short is made again, by any replica, once its lease is over.
func (c *courier) run(ctx context.Context) {
	var tries errgroup.Group
	tries.SetLimit(deliveriesAtOnce)
	every(ctx, time.Second/2, func() {
		for {
			d, err := c.hub.NextDelivery(ctx)
			if d == nil {
				if err != nil && ctx.Err() == nil && !store.IsOutage(err) {
					slog.Error("cannot read what waits for webhooks", "why", err)
				}
				return
			}
			tries.Go(func() error { c.deliver(ctx, d); return nil })
		}
	})
	_ = tries.Wait()
}

func (c *courier) deliver(ctx context.Context, d *team.Delivery) {
	fault := c.post(ctx, d)
	again, err := c.hub.FinishDelivery(ctx, d, fault)
	result := "delivered"
	switch {
	case ctx.Err() != nil:
		return
	case again:
		result = "failed"
	case fault != "":
		result = "abandoned"
	}
	c.metrics.deliveries.WithLabelValues(result).Inc()
	if fault != "" || err != nil {
		slog.Warn("webhook", "tenant", d.Tenant, "id", d.ID, "result", result, "why", fault, "database", err)
	}
}

// post returns the fault, in words that hold nothing of the webhook's address or of the hub's network.
func (c *courier) post(ctx context.Context, d *team.Delivery) string {
	body := message(c.url, d)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, d.URL, bytes.NewReader(body))
	if err != nil {
		return "its address is not one"
	}
	now := strconv.FormatInt(time.Now().Unix(), 10)
	signature := hmac.New(sha256.New, d.Secret)
	fmt.Fprintf(signature, "%s.%s.%s", d.ID, now, body)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "User-Agent": {"writ-hub"},
		"Webhook-Id": {d.ID}, "Webhook-Timestamp": {now}, "Webhook-Signature": {"v1," + base64.StdEncoding.EncodeToString(signature.Sum(nil))},
	}
	response, err := c.client.Do(request)
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return "its certificate is not trusted"
	} else if errors.Is(err, errPrivate) {
		return errPrivate.Error()
	} else if err != nil {
		return "it could not be reached, or gave no answer in time"
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Sprintf("it answered with the status %d", response.StatusCode)
	}
	return ""
}
