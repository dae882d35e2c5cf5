package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/writ/writ/internal/agent/setup"
	"github.com/writ/writ/internal/audit/doctor"
	"github.com/writ/writ/internal/daemon"
	"github.com/writ/writ/internal/words"
)

// doctorPatience outlasts the limits that the box's self-test and the agents' own programs have.
const doctorPatience = 25 * time.Second

func newDoctor(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:   "doctor",
		Short: "Check the set-up, and say how to fix what is wrong",
		Long: "Check the daemon, permissions, keys, ledger, policy and box, and each agent's hook. It repairs\n" +
			"nothing: each failure comes with its fix. It exits 0 if nothing fails, and 1 otherwise.",
		Example: "  writ doctor\n  writ doctor --all --agent claude",
		Args:    cobra.NoArgs,
	}
	agents := command.Flags().StringSlice("agent", nil, "check the hook of the agent with this `NAME`, and no other's")
	all := command.Flags().Bool("all", false, "list every check, and not only those that need a look")
	full := command.Flags().Bool("full", false, "read all of a large ledger, however long it takes")
	patience := command.Flags().Duration("timeout", doctorPatience, "the `TIME` that one check may take")
	command.RunE = func(*cobra.Command, []string) error {
		if *patience <= 0 {
			return errors.New("--timeout must be more than zero")
		}
		subject, err := a.subject(*agents)
		if err != nil {
			return err
		}
		subject.Full, subject.Patience = *full, *patience
		return a.examine(command.Context(), subject, *all)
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
		Hub: a.tryHub,
	}, cmp.Or(err, oneOf("agent", agents, agentNames()))
}

// tryHub makes an exchange, since a daemon that has just started has not yet met any fault.
func (a *app) tryHub(ctx context.Context) (*doctor.Hub, error) {
	status, err := a.daemon().Status(ctx)
	if status.Hub == nil {
		return nil, err
	}
	hub := &doctor.Hub{URL: status.Hub.URL}
	if _, err := daemon.SyncTeam.Call(ctx, a.daemon(), struct{}{}, nil); err != nil {
		hub.Fault = err.Error()
	}
	return hub, nil
}

func (a *app) examine(ctx context.Context, subject doctor.Subject, all bool) (err error) {
	var findings, skipped []doctor.Finding
	counts := map[doctor.Status]int{}
	for finding := range doctor.Examine(ctx, subject) {
		findings = append(findings, finding)
		switch counts[finding.Status]++; {
		case a.json:
			err = a.out.json(finding)
		case !all && finding.Status == doctor.Skipped && finding.Fix == "":
			skipped = append(skipped, finding)
		case all || finding.Status != doctor.Pass:
			a.out.diagnosis(finding)
		}
		if err = cmp.Or(err, a.out.flush()); err != nil {
			return err
		}
	}
	if !a.json {
		if !all {
			a.out.skipped(skipped)
			a.out.passed(findings)
		}
		a.out.linef("\n%d passed, %d failed, %d skipped, %s.", counts[doctor.Pass], counts[doctor.Fail], counts[doctor.Skipped], words.Plural(counts[doctor.Warn], "warning"))
	}
	if counts[doctor.Fail] > 0 {
		return errNo
	}
	return nil
}

// skipped gives each reason once.
func (p *printer) skipped(findings []doctor.Finding) {
	for len(findings) > 0 {
		first, before := findings[0], len(findings)
		findings = slices.DeleteFunc(findings, func(f doctor.Finding) bool { return f.Detail == first.Detail })
		if alike := before - len(findings); alike > 1 {
			first.Check = words.Plural(alike, "check")
		}
		p.diagnosis(first)
	}
}

// passed names the parts of the set-up in which every check did.
func (p *printer) passed(findings []doctor.Finding) {
	var parts []string
	flawed := map[string]bool{}
	for _, f := range findings {
		part, _, _ := strings.Cut(f.Check, ".")
		if flawed[part] = flawed[part] || f.Status != doctor.Pass; !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if parts = slices.DeleteFunc(parts, func(part string) bool { return flawed[part] }); len(parts) > 0 {
		p.linef("%s %s", p.paint(green, "pass   "), strings.Join(parts, ", "))
	}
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
