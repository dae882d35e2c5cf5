//go:build linux

package main

import (
	"bytes"
	"errors"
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

	then  func(output []byte) (argv []string) // a second process, which must succeed, and counts too
	after func()                              // untimed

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

func (t *trial) once() time.Duration {
	took, output, _ := t.user.time(t.argv, bytes.ReplaceAll(t.input, []byte(fresh), fmt.Append(nil, rand.IntN(1e6))))
	if !bytes.Contains(output, []byte(t.want)) {
		log.Panicf("%v printed %.500q, without %q", t.argv, output, t.want)
	}
	if t.then != nil {
		more, output, status := t.user.time(t.then(output), nil)
		if took += more; status != 0 {
			log.Panicf("%v ended with %v: %.500s", t.argv, status, output)
		}
	}
	if t.after != nil {
		t.after()
	}
	return took
}

// time runs a process from fork to exit. It uses bare system calls and files,
// since any overhead here would be added to both sides and flatter the ratio.
func (u *user) time(argv []string, input []byte) (took time.Duration, output []byte, status syscall.WaitStatus) {
	in, out := must(os.CreateTemp(u.dir, "in")), must(os.CreateTemp(u.dir, "out"))
	defer func() { _, _, _, _ = in.Close(), out.Close(), os.Remove(in.Name()), os.Remove(out.Name()) }()
	must(in.WriteAt(input, 0))
	attributes := &syscall.ProcAttr{Dir: u.project, Env: u.env, Files: []uintptr{in.Fd(), out.Fd(), out.Fd()}}

	start := time.Now()
	pid := must(syscall.ForkExec(argv[0], argv, attributes))
	for _, err := syscall.Wait4(pid, &status, 0, nil); errors.Is(err, syscall.EINTR); {
		_, err = syscall.Wait4(pid, &status, 0, nil)
	}
	return time.Since(start), must(os.ReadFile(out.Name())), status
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
