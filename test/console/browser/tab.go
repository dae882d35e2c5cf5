package browser

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

const patience = 30 * time.Second

// A Screen is a window's size and theme.
type Screen struct {
	Name          string
	Width, Height int64
	Theme         string // light or dark
}

// The screens that pages are made for. A new tab is a Desktop.
var (
	Desktop = Screen{"desktop", 1200, 800, "light"}
	Phone   = Screen{"phone", 390, 844, "dark"}
)

// A Tab is for one goroutine.
type Tab struct {
	Context context.Context // for chromedp's own calls
	Close   context.CancelFunc

	mu     sync.Mutex
	faults []string
}

func newTab(parent context.Context, options ...chromedp.ContextOption) (*Tab, error) {
	t := &Tab{}
	t.Context, t.Close = chromedp.NewContext(parent, append(options, chromedp.WithListener(t.hear))...)
	if err := chromedp.Do(t.Context); err != nil {
		return nil, err
	}
	return t, t.Use(Desktop)
}

// Beside opens a tab with the same cookies, in front of this one. It closes when this one does.
func (t *Tab) Beside() (*Tab, error) { return newTab(t.Context, chromedp.WithNewWindow(false)) }

func (t *Tab) hear(event any) {
	var fault string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		fault = "a script failed: " + (&chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails}).Error()
	case *page.EventJavascriptDialogOpening:
		fault = "a dialog opened: " + e.Message
		go func() {
			_, _ = chromedp.Call(t.Context, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{})
		}()
	case *log.EventEntryAdded:
		if e.Entry.Level != "error" || e.Entry.Source == "network" { // a refusal's status is no fault
			return
		}
		fault = "the browser objects: " + e.Entry.Text
	default:
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.faults = append(t.faults, fault)
}

// Faults are the script errors, dialogs and breaches of the content security policy so far.
func (t *Tab) Faults() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.faults)
}

// Run gives up on an action that takes too long.
func Run[T any](t *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(t.Context, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Do runs actions that return nothing.
func (t *Tab) Do(steps ...chromedp.Action[chromedp.Void]) error {
	_, err := Run(t, chromedp.Steps(steps...))
	return err
}

// Eval returns a script's value, or that of its promise.
func Eval[T any](t *Tab, script string) (T, error) {
	return Run(t, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
}

// Until waits for a script to be true, through any change of page.
func (t *Tab) Until(script string) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(25 * time.Millisecond) {
		met, err := Eval[bool](t, "Boolean("+script+")")
		if met {
			return nil
		} else if time.Now().After(deadline) {
			text, _ := t.Text()
			return fmt.Errorf("gave up waiting for %s (%v) on a page that says:\n%.4000s", script, err, text) //nolint:errorlint // it is often nil
		}
	}
}

// Text is what a reader sees.
func (t *Tab) Text() (string, error) { return Eval[string](t, "document.body.innerText") }

// Use changes the size and the theme.
func (t *Tab) Use(s Screen) error {
	_, err := chromedp.Call(t.Context, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: s.Theme}, {Name: "prefers-reduced-motion", Value: "reduce"},
	}})
	if err != nil {
		return err
	}
	return t.Do(chromedp.EmulateViewport(s.Width, s.Height))
}

// Picture is a PNG of the whole page.
func (t *Tab) Picture() ([]byte, error) { return Run(t, chromedp.FullScreenshot(100)) }
