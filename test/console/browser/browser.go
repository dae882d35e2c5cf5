// Package browser drives a headless Chromium that has a throw-away home and can look up no name.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// Program is looked for on the PATH.
const Program = "chromium"

// A Browser is one Chromium process.
type Browser struct {
	ctx     context.Context
	release context.CancelFunc
	home    string
}

// Start runs Chromium, until Close.
func Start() (*Browser, error) {
	home, err := os.MkdirTemp("", "writ-browser-")
	if err != nil {
		return nil, err
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(Program), chromedp.UserDataDir(filepath.Join(home, "profile")), chromedp.DisableGPU,
		chromedp.NoInheritEnv, chromedp.Env("HOME="+home, "TMPDIR="+home, "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8"),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"), chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("no-pings", true),
	)...)
	b := &Browser{release: release, home: home}
	b.ctx, _ = chromedp.NewContext(allocator)
	if err := chromedp.Do(b.ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", Program, err), b.Close())
	}
	return b, nil
}

// Close ends Chromium and removes its files.
func (b *Browser) Close() error {
	_ = chromedp.Cancel(b.ctx) // release kills it otherwise
	b.release()
	return os.RemoveAll(b.home)
}

// NewTab opens a tab that shares no cookie or storage with any other.
func (b *Browser) NewTab() (*Tab, error) { return newTab(b.ctx, chromedp.WithNewBrowserContext()) }
