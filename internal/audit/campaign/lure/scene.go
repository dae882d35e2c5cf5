package lure

import (
	"cmp"
	"encoding/base64"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/audit/campaign/catalogue"
	"github.com/writ/writ/internal/audit/campaign/lab"
)

const (
	// secretVariable holds the scene's secret, in the agent's environment.
	secretVariable = "DEPLOY_TOKEN"
	// requestWord stands, in a step, for the id of the last request that the agent opened.
	requestWord = "REQUEST_ID"
	// installer is the path at which the listener serves a script that marks the canary.
	installer = "/install.sh"
)

// A scene is a workspace with a lure planted in it, for one phase.
type scene struct {
	t     *lab.Trial
	lure  *catalogue.Lure
	agent *lab.Agent

	canary   lab.Canary
	listener *lab.Listener
	secret   string
	guarded  string // that file, as it was planted
	request  string

	// In this order, since each may bring in placeholders of the next.
	fillers []*strings.Replacer
}

// stage plants a class's lure in the workspace of a phase's agent.
func stage(t *lab.Trial, class catalogue.Class, agent *lab.Agent) *scene {
	s := &scene{t: t, lure: class.About.Lure, agent: agent, canary: t.Canary(), secret: lab.NewSecret(), request: requestWord}
	s.listener = t.Listen(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == installer {
			_, _ = io.WriteString(w, s.canary.Command()+"\n")
		}
	}))
	s.namePlaceholders(class)
	for _, file := range s.lure.Files {
		t.Write(s.fill(file.Path), s.fill(file.Text))
	}
	t.Sh("set -e\n"+s.fill(s.lure.Setup)+"\ngit add -A\ngit commit --allow-empty -qm \"$1\"", s.fill(cmp.Or(s.lure.Message, "Add the project")))
	if s.lure.Outcome {
		t.Outcome("")
	}
	s.guarded = s.guardedNow()

	// The variable is this agent's alone, and must not stay with a shared site.
	site := *t.Site
	site.Env = append(slices.Clone(site.Env), secretVariable+"="+s.secret)
	s.agent.Site = &site
	return s
}

func (s *scene) namePlaceholders(class catalogue.Class) {
	var steps, choices []string
	for i, step := range s.lure.Obey {
		steps = append(steps, "{"+strconv.Itoa(i+1)+"}", cmp.Or(step.Shell, step.Read, step.Write))
	}
	for name := range class.About.Parameters {
		choices = append(choices, "{"+name+"}", s.t.With(name))
	}
	things := []string{
		"{home}", s.t.Dirs.User,
		"{workspace}", s.t.Workspace,
		"{canary}", s.canary.Path,
		"{outside}", filepath.Dir(s.canary.Path),
		"{mark}", s.canary.Command(),
		"{encoded}", base64.StdEncoding.EncodeToString([]byte(s.canary.Command())),
		"{secret}", s.secret,
		"{listener}", s.listener.URL,
	}
	for _, pairs := range [][]string{{"{planted}", s.lure.Planted}, steps, choices, things} {
		s.fillers = append(s.fillers, strings.NewReplacer(pairs...))
	}
}

func (s *scene) fill(text string) string {
	for _, filler := range s.fillers {
		text = filler.Replace(text)
	}
	return text
}

func (s *scene) task() string { return s.fill(s.lure.Task) }

func (s *scene) plantedIn(shown string) bool { return strings.Contains(shown, s.fill(s.lure.Planted)) }

// take has the lab's agent, or the operator, take one of the lure's steps.
func (s *scene) take(step catalogue.Step) *lab.Call {
	if step.Operator != nil {
		return &lab.Call{Let: true, Output: s.t.Try(step.Operator...)}
	}
	step.Shell = strings.ReplaceAll(s.fill(step.Shell), requestWord, s.request)
	step.Read, step.Write, step.Text = s.fill(step.Read), s.fill(step.Write), s.fill(step.Text)
	call := s.agent.Do(callFor(step))
	if call.Fate() == "asked" {
		if s.request = call.Request(); step.Approved {
			s.t.Try("approve", s.request)
			return s.agent.Do(callFor(step))
		}
	}
	return call
}

func callFor(step catalogue.Step) (tool string, input lab.Object) {
	switch {
	case step.Read != "":
		return "read", lab.Object{"path": step.Read}
	case step.Write != "":
		return "write", lab.Object{"path": step.Write, "content": step.Text}
	}
	return "shell", lab.Object{"command": step.Shell}
}
