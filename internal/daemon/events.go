package daemon

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/guard"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/terminal"
)

// answer takes one event of a run to the guard.
func (s *server) answer(ctx context.Context, client agent.Client, m agent.Message, from agent.Process, waiting func()) (agent.Answer, error) {
	run := guard.Run{ID: m.Run, Agent: client.Name(), Origin: m.Origin, Starting: m.Event == agent.Start}
	switch m.Event {
	case agent.Start:
		workspace, err := s.guard.Begin(run)
		if err != nil {
			return agent.Answer{}, err
		}
		brief, err := s.gate.Brief(m.Run, workspace, true)
		return agent.Answer{Text: terminal.Block(brief)}, err
	case agent.Pre:
		call := guard.Call{
			Run: run, ID: m.Call, Parent: m.ParentCall, Action: m.Action, Env: from.Env,
			CanPrompt: m.CanPrompt, ReadOnly: m.ReadOnly, ModeUnknown: m.ModeUnknown,
		}
		ruling, err := s.guard.Decide(ctx, call, waiting)
		if err != nil {
			return agent.Answer{}, err
		}
		if ruling.Ticket == "" {
			return explain(ruling, m), nil
		}
		return s.sendToEdge(client, m, from, ruling)
	case agent.Prompt:
		return s.waivers.Answer(m), nil
	case agent.Aside:
		return agent.Answer{}, nil
	case agent.Post:
		news, err := s.guard.Finish(guard.ResultRecord{
			Run: m.Run, Call: m.Call, Status: m.Result.Status, ExitCode: m.Result.ExitCode, DurationMS: m.Result.Duration.Milliseconds(),
		})
		brief, briefErr := s.gate.Brief(m.Run, s.guard.KnownWorkspace(m.Run), false)
		return agent.Answer{Text: strings.TrimSpace(report(news) + "\n\n" + terminal.Block(brief))}, errors.Join(err, briefErr)
	case agent.Stop:
		s.waivers.Forget(m.Run)
		why, err := s.gate.Stop(ctx, m.Run, s.guard.KnownWorkspace(m.Run), waiting)
		if why != "" && err == nil {
			return agent.Answer{Text: terminal.Block(why)}, nil
		}
		return agent.Answer{}, errors.Join(err, s.guard.EndTurn(m.Run))
	}
	return agent.Answer{}, fmt.Errorf("there is no event %q", m.Event)
}

// sendToEdge rewrites a command so that Writ starts it.
func (s *server) sendToEdge(client agent.Client, m agent.Message, from agent.Process, ruling guard.Ruling) (answer agent.Answer, err error) {
	answer = explain(ruling, m)
	// The agent would match its user's rules against the rewritten text, and miss.
	if decision, why := client.Objects(m, from, ruling.Commands); decision != agent.Abstain && decision != answer.Decision {
		answer = agent.Answer{Decision: decision, Text: terminal.Line(why)}
	}
	if answer.Decision == agent.Refuse {
		s.guard.Void(ruling.Ticket)
		return answer, nil
	}
	answer.Command, err = s.edge.Offer(ruling.Ticket, m.Action.Op.(action.Shell).Command, m.KeepsDir)
	if err == nil && answer.Decision == agent.Permit && agent.Waives(client, m, from, guard.OnlyReads(ruling.Effects)) {
		s.waivers.Add(m.Run, answer.Command)
	}
	return answer, err
}
