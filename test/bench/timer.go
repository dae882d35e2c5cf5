//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"
)

const warmUp = 3

// fresh stands for a new number in each run, so that no answer can be remembered.
const fresh = "@fresh@"

// A trial is one program with one input.
type trial struct {
	user  *user
	argv  []string
	input []byte
	want  string // in its output, or a fast failure would pass for speed

	times []time.Duration
}

func (u *user) trial(input []byte, want, program string, args ...string) *trial {
	if !filepath.IsAbs(program) {
		program = filepath.Join(u.bin, program)
	}
	return &trial{user: u, argv: append([]string{program}, args...), input: input, want: want}
}

// race runs the trials in turn, in a new order each round.
func race(rounds int, trials ...*trial) {
	order := slices.Clone(trials)
	for round := -warmUp; round < rounds; round++ {
		rand.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, t := range order {
			if took := t.once(); round >= 0 {
				t.times = append(t.times, took)
			}
		}
	}
}

// once times the process from fork to exit. It uses bare system calls and files,
// since any overhead here would be added to both sides and flatter the ratio.
func (t *trial) once() time.Duration {
	in, out := must(os.CreateTemp(t.user.dir, "in")), must(os.CreateTemp(t.user.dir, "out"))
	defer func() { _, _, _, _ = in.Close(), out.Close(), os.Remove(in.Name()), os.Remove(out.Name()) }()
	must(in.WriteAt(bytes.ReplaceAll(t.input, []byte(fresh), fmt.Append(nil, rand.IntN(1e6))), 0))
	attributes := &syscall.ProcAttr{Dir: t.user.project, Env: t.user.env, Files: []uintptr{in.Fd(), out.Fd(), out.Fd()}}

	start := time.Now()
	pid := must(syscall.ForkExec(t.argv[0], t.argv, attributes))
	for _, err := syscall.Wait4(pid, nil, 0, nil); err == syscall.EINTR; { //nolint:errorlint // a bare Errno
		_, err = syscall.Wait4(pid, nil, 0, nil)
	}
	took := time.Since(start)

	if output := must(os.ReadFile(out.Name())); !bytes.Contains(output, []byte(t.want)) {
		log.Panicf("%v printed %.500q, without %q", t.argv, output, t.want)
	}
	return took
}

func percentile(times []time.Duration, p int) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)*p/100]
}

func (t *trial) median() time.Duration { return percentile(t.times, 50) }

func ms(d time.Duration) string {
	if d >= 100*time.Millisecond {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

func (t *trial) against(baseline *trial) string {
	return fmt.Sprintf("%s, %.2fx", ms(t.median()), float64(t.median())/float64(baseline.median()))
}
