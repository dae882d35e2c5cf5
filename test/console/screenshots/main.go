// Command screenshots makes the README's pictures, from a throw-away scene on the real programs.
// Run it at the top of the repository: go run ./test/console/screenshots
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/writ/writ/test/console/browser"
)

const maxPicture = 150_000

// rename shows the throw-away home under a name that is the same on every machine.
const rename = `for (const w = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT); w.nextNode(); )
	w.currentNode.data = w.currentNode.data.replaceAll(%q, "/home/you"); true`

func main() {
	temp := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "writ-"))))
	defer os.RemoveAll(temp)
	s := newScene(temp)
	defer s.Run("", "writ", "stop")
	s.propose()
	s.work()

	b := must(browser.Start())
	defer b.Close()
	tab := must(b.NewTab())
	link := strings.TrimSpace(s.run("writ", "console", "--no-open"))
	check(tab.Do(chromedp.Navigate(link)))
	for _, page := range []string{"queue", "outcome"} {
		check(tab.Use(browser.Screen{Width: 1100, Height: 400, Theme: "light"}))
		check(tab.Do(chromedp.Navigate(link[:strings.LastIndex(link, "/")+1] + page)))
		check(tab.Until("waiting.textContent === '2'"))
		must(browser.Eval[bool](tab, fmt.Sprintf(rename, s.Home)))
		picture := must(tab.Picture())
		if len(picture) > maxPicture || len(tab.Faults()) > 0 {
			log.Panicf("%s: %d bytes, where %d fit; faults: %q", page, len(picture), maxPicture, tab.Faults())
		}
		check(os.WriteFile(filepath.Join("docs/images", page+".png"), picture, 0o644)) //nolint:gosec // it is for the README
	}
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
