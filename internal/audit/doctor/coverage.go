package doctor

import (
	"context"
	"slices"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/setup"
)

// Coverage is how much of what one agent can do reaches Writ.
type Coverage struct {
	Agent string `json:"agent"`
	Title string `json:"title"`
	// Hook is whether the agent would call it. Unless that passes or cannot be told, every path is unseen.
	Hook     Finding `json:"hook"`
	Governed int     `json:"governed"`
	Observed int     `json:"observed"`
	Unseen   int     `json:"unseen"`
	Paths    []Path  `json:"paths"`
}

// A Path is a tool, or another way in which an agent acts.
type Path struct {
	Name  string      `json:"path"`
	Reach agent.Reach `json:"reach"`
	Note  string      `json:"note,omitempty"`
}

// Cover lists every known tool and path of an agent, as things stand in the subject's folder.
func Cover(ctx context.Context, s Subject, client agent.Client) Coverage {
	about := client.About()
	c := Coverage{Agent: client.Name(), Title: about.Title, Hook: s.hookState(ctx, client.Name())}
	c.Hook.Check = client.Name() + ".hook"
	for _, tool := range about.Tools {
		c.Paths = append(c.Paths, Path{Name: tool, Reach: agent.Governed})
	}
	c.Paths = append(c.Paths, Path{"any other tool", agent.Governed, "Writ cannot read it, so it is reviewed."})
	for _, gap := range about.Gaps {
		c.Paths = append(c.Paths, Path{gap.Path, gap.Reach, gap.Note})
	}
	counts := map[agent.Reach]int{}
	for i := range c.Paths {
		if c.Hook.Status == Fail {
			c.Paths[i].Reach, c.Paths[i].Note = agent.Unseen, ""
		}
		counts[c.Paths[i].Reach]++
	}
	c.Governed, c.Observed, c.Unseen = counts[agent.Governed], counts[agent.Observed], counts[agent.Unseen]
	return c
}

func (s Subject) hookState(ctx context.Context, name string) Finding {
	targets := s.Machine.Targets()
	i := slices.IndexFunc(targets, func(t setup.Target) bool { return t.Agent == name })
	if i < 0 {
		return noHook
	}
	h := hookOf{targets[i], s.Hook}
	return s.attempt(ctx, check{run: func(ctx context.Context) Finding {
		if installed := h.isInstalled(ctx); installed.Status == Fail {
			return installed
		}
		if enabled := h.isEnabled(ctx); enabled.Status == Fail {
			return enabled
		}
		if current := h.isCurrent(ctx); current.Status == Fail {
			current.Status = Warn // it may be called all the same
			return current
		}
		return found(Pass, "The hook is installed, and not switched off.")
	}})
}
