//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"html"
	"io"
	"log"
	"net/http"
	"net/http/cookiejar"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const smallLedger = 10_000

// A visitor is signed in to one user's console.
type visitor struct {
	*user
	http.Client
	base string
}

// console times each page on a small ledger and a large one, and a new request's way to an open page.
func (l *lab) console() {
	small, large := l.user(setting{smallLedger, smallRepository, "strict", 0}).signIn(), l.user(setting{*records, smallRepository, "strict", 0}).signIn()
	header("Records", "First indexing", "Index", "Ledger")
	for i, v := range []*visitor{small, large} {
		start := time.Now()
		for !strings.Contains(v.get("activity"), "Recent runs") {
			time.Sleep(10 * time.Millisecond)
		}
		row(fmt.Sprint([]int{smallLedger, *records}[i]), ms(time.Since(start)), megabytes(filepath.Join(v.dirs.Console(), "index.db")), megabytes(v.dirs.Ledger()))
	}

	fmt.Println()
	header("Page", fmt.Sprint(smallLedger, " records"), fmt.Sprint(*records, " records"))
	few, many := small.pages(), large.pages()
	for i, page := range few {
		var times [2][]time.Duration
		for round := -warmUp; round < max(5, *rounds/10); round++ {
			for turn := range 2 {
				side := (round + turn) & 1
				start := time.Now()
				if text := []*visitor{small, large}[side].get([]consolePage{page, many[i]}[side].path); !strings.Contains(text, page.want) {
					log.Panicf("%s lacks %q:\n%s", page.name, page.want, text)
				}
				if round >= 0 {
					times[side] = append(times[side], time.Since(start))
				}
			}
		}
		baseline := &trial{times: times[0]}
		row(page.name, ms(baseline.median()), (&trial{times: times[1]}).against(baseline))
	}

	fmt.Println()
	header("From a hook's start to its request on the stream: median", "95th percentile")
	times := large.arrivals(max(5, *rounds/6))
	row(ms(percentile(times, 50)), ms(percentile(times, 95)))
}

type consolePage struct{ name, path, want string }

func (v *visitor) pages() []consolePage {
	first := func(path, pattern string) string {
		return html.UnescapeString(regexp.MustCompile(pattern).FindStringSubmatch(v.get(path))[1])
	}
	// The last run may be a short one, and a name with a long number is in one action only.
	run := first("activity", `(?s)href="activity\?run=.*?href="(activity\?run=[^"]+)"`)
	rare := first("activity?q=docs/page&before=9000", `docs/(page\d{4}\.md)`)
	const entry = "<details"
	return []consolePage{
		{"Queue", "queue", "<h1"},
		{"Activity", "activity", "Preview the rule"},
		{"Activity, 30 days", "activity?span=month", "Preview the rule"},
		{"A run", run, entry},
		{"A rule's preview", first("activity", `href="(activity/rule\?[^"]+)"`), "would have changed"},
		{"Search, a rare word", "activity?q=" + rare, entry},
		{"Search, a common word", "activity?q=src", entry},
		{"Search, a word in no action", "activity?q=missing", "No action matches"},
		{"Search, common words that never meet", "activity?q=curl+status", "No action matches"},
		{"Search, an old page", "activity?q=src&before=5000", entry},
		{"Filters", "activity?verdict=review&agent=claude&period=day", entry},
		{"Strategy", "strategy", "<h1"},
		{"Outcome", "outcome", "<h1"},
		{"Council", "council", "<h1"},
		{"Evidence", "evidence", "<h1"},
		{"Devices", "devices", "<h1"},
	}
}

func (u *user) signIn() *visitor {
	link := strings.TrimSpace(string(must(u.command("writ", "console", "--no-open").Output())))
	base := link[:strings.LastIndex(link, "/")+1]
	v := &visitor{u, http.Client{Jar: must(cookiejar.New(nil)), Transport: &http.Transport{}}, base}
	v.get(strings.TrimPrefix(link, base))
	return v
}

func (v *visitor) get(path string) string {
	response, err := v.Get(v.base + path)
	check(err)
	defer response.Body.Close()
	text := string(must(io.ReadAll(response.Body)))
	if response.StatusCode != http.StatusOK {
		log.Panicf("%s: %s\n%s", path, response.Status, text)
	}
	return text
}

// arrivals approves each request, so that it leaves none open.
func (v *visitor) arrivals(n int) (times []time.Duration) {
	v.Timeout = time.Minute
	response, err := v.Get(v.base + "events")
	check(err)
	defer response.Body.Close()
	stream, opened := bufio.NewReader(response.Body), regexp.MustCompile(`"opened":\[\{"id":"(\w+)"`)
	for i := -warmUp; i < n; i++ {
		hook, target := v.command("writ-hook", "codex", "pre"), fmt.Sprint("release", i+warmUp, "x")
		hook.Stdin = bytes.NewReader(v.shell("make " + target))
		start, line := time.Now(), ""
		check(hook.Start())
		for !strings.Contains(line, target) {
			line = must(stream.ReadString('\n'))
		}
		if i >= 0 {
			times = append(times, time.Since(start))
		}
		check(v.command("writ", "approve", opened.FindStringSubmatch(line)[1]).Run())
		check(hook.Wait())
	}
	return times
}

// megabytes counts a database with its log.
func megabytes(path string) string {
	var size int64
	for _, name := range []string{path, path + "-wal"} {
		if info, err := os.Stat(name); err == nil {
			size += info.Size()
		}
	}
	return fmt.Sprintf("%.1f MB", float64(size)/1e6)
}
