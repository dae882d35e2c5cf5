package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/daemon"
)

// doctorPatience outlasts the limits that the box's self-test and the agents' own programs have.
const doctorPatience = 25 * time.Second

func newDoctor(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long: "Check the daemon, permissions, keys, ledger, policy and box, and each agent's hook. It repairs\n" +
			"nothing: each failure comes with its fix. It exits 0 if nothing fails, and 1 otherwise.",
		Args: cobra.NoArgs,
	}
	agents := command.Flags().StringSlice("agent", nil, "check this agent's hook, and no other's")
	full := command.Flags().Bool("full", false, "read all of a large ledger, however long it takes")
	patience := command.Flags().Duration("timeout", doctorPatience, "how long one check may take")
	command.RunE = func(*cobra.Command, []string) error {
		if *patience <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		subject, err := a.subject(*agents)
		if err != nil {
			return err
		}
		subject.Full, subject.Patience = *full, *patience
		return a.examine(command.Context(), subject)
	}
	command.AddCommand(newDoctorCoverage(a), newDoctorDesktop(a))
	return command
}

func (a *app) subject(agents []string) (doctor.Subject, error) {
	machine, err := a.machine()
	return doctor.Subject{
		Dirs: a.dirs, Machine: machine, Agents: agents, Program: a.program, Hook: setup.HookBeside(a.program),
		Identity: daemon.OwnIdentity, Now: time.Now(), Patience: doctorPatience,
		Daemon: func(ctx context.Context) (doctor.Daemon, error) {
			status, err := a.daemon().Status(ctx)
			return doctor.Daemon{PID: status.PID, Program: status.Program, NoBox: status.NoBox, Authority: status.Authority}, err
		},
	}, cmp.Or(err, oneOf("agent", agents, agentNames()))
}

func (a *app) examine(ctx context.Context, subject doctor.Subject) (err error) {
	counts := map[doctor.Status]int{}
	for finding := range doctor.Examine(ctx, subject) {
		if counts[finding.Status]++; a.json {
			err = a.out.json(finding)
		} else {
			a.out.diagnosis(finding)
		}
		if err = cmp.Or(err, a.out.flush()); err != nil {
			return err
		}
	}
	if !a.json {
		a.out.linef("\n%d passed, %d failed, %d skipped, %s.", counts[doctor.Pass], counts[doctor.Fail], counts[doctor.Skipped], plural(counts[doctor.Warn], "warning"))
	}
	if counts[doctor.Fail] > 0 {
		return errNo
	}
	return nil
}

var diagnosisStyles = map[doctor.Status]style{doctor.Pass: green, doctor.Warn: yellow, doctor.Fail: red, doctor.Skipped: dim}

func (p *printer) diagnosis(f doctor.Finding) {
	status, name := string(f.Status), f.Check
	row := func(s style, text string) {
		for line := range strings.Lines(text) {
			p.linef("%s %s %s", p.paint(diagnosisStyles[f.Status], fmt.Sprintf("%-7s", status)), fmt.Sprintf("%-20s", name), p.paint(s, strings.TrimSpace(line)))
			status, name = "", ""
		}
	}
	row(plain, f.Detail)
	row(bold, f.Fix)
	row(cyan, f.Command)
}
