package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/approval"
)

// glance is the least time in which anyone reads a request. An answer that comes
// sooner after one is replaced was meant for the one before.
const glance = time.Second

func newWatch(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "watch",
		Short: "Answer requests as they come, while the agent waits",
		Long: "With nobody watching, an agent asks in its own prompt, or is turned away. Without a terminal,\n" +
			"or with --json, requests are only printed: answer them with `writ approve` and `writ reject`.",
		Example: "  writ watch\n  writ watch --json | jq -r .id",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			ctx, cancel := interruptible()
			defer cancel()
			w := &watcher{app: a, asking: isTerminal(os.Stdin) && isTerminal(os.Stdout) && !a.json}
			if err := w.run(ctx); !errors.Is(err, context.Canceled) {
				return err
			}
			return nil
		},
	}
}

type watcher struct {
	*app
	asking   bool
	queue    []guard.Card // when asking, the first is the one on the screen
	greeted  bool
	replaced time.Time // when the request on the screen last ended by another hand
}

func (w *watcher) run(ctx context.Context) error {
	changes, ended := make(chan daemon.Change), make(chan error, 1)
	go func() { ended <- w.daemon().Watch(ctx, func(c daemon.Change) { changes <- c }) }()
	typed := make(chan string)
	if w.asking {
		go func() {
			for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
				typed <- lines.Text()
			}
			close(typed)
		}()
	}
	for {
		var err error
		select {
		case change := <-changes:
			err = w.apply(change)
		case line, ok := <-typed:
			if !ok || strings.TrimSpace(line) == "q" {
				return nil
			}
			err = w.reply(ctx, line)
		case err := <-ended:
			if err == nil && !w.json {
				w.out.linef("The daemon was stopped.")
			}
			return err
		}
		if err = errors.Join(err, w.out.flush()); err != nil {
			return err
		}
	}
}

func (w *watcher) apply(change daemon.Change) error {
	switch {
	case change.Opened != nil && w.json:
		return w.out.json(change.Opened)
	case change.Opened != nil && !w.asking:
		w.out.linef("")
		w.out.card(*change.Opened)
	case change.Opened != nil:
		if w.queue = append(w.queue, *change.Opened); len(w.queue) == 1 {
			w.show()
		}
	case change.Closed != "":
		if i := slices.IndexFunc(w.queue, func(c guard.Card) bool { return c.ID == change.Closed }); i == 0 {
			w.out.linef("\nRequest %s has changed, or no longer waits.", change.Closed)
			w.replaced = time.Now()
			w.next()
		} else if i > 0 {
			w.queue = slices.Delete(w.queue, i, i+1)
		}
	default:
		if !w.greeted && !w.json {
			w.out.linef("Watching for requests. Ctrl-C leaves.")
		}
		if len(w.queue) > 0 {
			w.replaced = time.Now()
		}
		w.greeted, w.queue = true, nil
	}
	return nil
}

func (w *watcher) next() {
	if w.queue = w.queue[1:]; len(w.queue) > 0 {
		w.show()
	}
}

func (w *watcher) show() {
	w.out.linef("\a")
	w.out.card(w.queue[0])
	w.prompt()
}

func (w *watcher) prompt() {
	card := w.queue[0]
	w.out.linef("")
	takes := func(choice approval.Choice) bool {
		return card.Check(approval.Answer{Choice: choice}, time.Now()) == nil
	}
	if takes(approval.Once) {
		w.option("y", "approve once")
	}
	if takes(approval.ForRun) {
		w.option("r", "approve for the rest of the run")
	}
	if card.Always != nil && takes(approval.Always) {
		w.option("a", "always allow "+card.Always.Covers+" here")
	}
	w.option("n", "reject; any words after it go to the agent")
	if len(w.queue) > 1 {
		w.option("s", "skip for now")
	}
	fmt.Fprintf(w.out.w, "%s> ", card.ID)
}

func (w *watcher) option(key, meaning string) {
	w.out.linef("  %s  %s", w.out.paint(bold, key), meaning)
}

var choices = map[string]approval.Choice{
	"y": approval.Once, "yes": approval.Once, "r": approval.ForRun, "a": approval.Always, "n": approval.Reject, "no": approval.Reject,
}

func (w *watcher) reply(ctx context.Context, line string) error {
	key, note, _ := strings.Cut(strings.TrimSpace(line), " ")
	choice, isAnswer := choices[strings.ToLower(key)]
	switch {
	case len(w.queue) == 0:
		return w.daemon().Stir(ctx)
	case key == "s":
		w.queue = append(w.queue, w.queue[0])
		w.next()
		return w.daemon().Stir(ctx)
	case !isAnswer || time.Since(w.replaced) < glance:
		w.prompt()
		return w.daemon().Stir(ctx)
	}
	card := w.queue[0]
	err := w.answer(ctx, approval.Answer{ID: card.ID, Choice: choice, Hash: card.ActionHash, Note: strings.TrimSpace(note)})
	if err != nil && !errors.Is(err, errNo) {
		w.out.linef("%s", w.out.paint(red, err.Error()))
		w.prompt()
		return nil
	}
	w.next()
	return nil
}
