package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/value"
)

// maxFolder is the length of the longest folder name that is followed.
const maxFolder = 1024

var cdFlags = flags.List("-LP")

func (c *call) cd() outcome {
	line := cdFlags.ParseLeading(c.args[1:])
	var target value.Value
	switch operands := line.Operands; {
	case len(operands) == 0 && line.Stray == nil:
		target = c.variable(c.node, "HOME")
	case len(operands) != 1 || strings.HasPrefix(operands[0].Text, "+"):
	case operands[0].Is("-"):
		target = c.variable(c.node, "OLDPWD")
	case line.Stray == nil || !operands[0].Known():
		target = operands[0]
	}
	// It may print where it went.
	c.frame.print(value.Guess(""))
	left := c.world.set("OLDPWD", c.variable(c.node, "PWD"))
	var arrived worlds
	for _, dir := range c.destinations(target, line.Has("-P")) {
		left.dir = dir
		arrived = arrived.or(worlds{left})
	}
	return outcome{ok: arrived, failed: worlds{c.world}}
}

// destinations returns the folders that cd could reach. An empty one is unknown.
func (c *call) destinations(target value.Value, physical bool) (dirs []string) {
	if !target.Likely() || len(c.world.dir)+len(target.Text) > maxFolder || c.world.dir == "" && !filepath.IsAbs(target.Text) {
		return []string{""}
	}
	for _, path := range c.searched(target.Text) {
		logical := filepath.Clean(path)
		if !filepath.IsAbs(path) {
			logical = filepath.Join(c.world.dir, path)
		}
		if !physical {
			dirs = append(dirs, logical)
		}
		// The shell cancels ".." against the name before it, but falls back on the
		// kernel, which follows links first. Where the two differ, either may hold.
		if physical || strings.Contains(path, "..") {
			reached, _ := c.Resolve(c.world.dir, value.Of(path))
			if same, _ := c.Resolve("", value.Of(logical)); physical || reached != same {
				dirs = append(dirs, reached)
			}
		}
	}
	if !target.Known() {
		dirs = append(dirs, "")
	}
	return dirs
}

// searched returns a path, and the folders that CDPATH would find for it.
func (c *call) searched(path string) []string {
	found := []string{path}
	first, _, _ := strings.Cut(path, "/")
	if first == "" || first == "." || first == ".." {
		return found
	}
	for _, folder := range filepath.SplitList(c.Scene.Env["CDPATH"]) {
		if other := filepath.Join(folder, path); c.IsDir(c.world.dir, value.Of(other)) {
			found = append(found, other)
		}
	}
	return found
}

func (c *call) pushd() outcome {
	stack := append(slices.Clip(c.world.list(folderStack)), c.variable(c.node, "PWD"))
	if len(c.args) != 2 || c.args[1].MayBeFlag() || len(stack) > maxBindings {
		return c.lostFolder()
	}
	result := c.cd()
	result.ok = result.ok.each(func(at world) world { return at.setList(folderStack, stack) })
	return result
}

func (c *call) popd() outcome {
	stack := c.world.list(folderStack)
	if len(c.args) > 1 || len(stack) < 2 {
		return c.lostFolder()
	}
	c.args = []value.Value{c.args[0], stack[len(stack)-1]}
	result := c.cd()
	result.ok = result.ok.each(func(at world) world { return at.setList(folderStack, stack[:len(stack)-1]) })
	return result
}

func (c *call) lostFolder() outcome {
	c.frame.print(value.Value{})
	lost := c.world.without(folderStack).set("OLDPWD", value.Value{})
	lost.dir = ""
	return outcome{ok: worlds{lost}, failed: worlds{c.world}}
}

func (c *call) pwd() outcome {
	dir := c.world.dir
	if len(c.args) > 1 {
		dir, _ = c.Resolve(dir, value.Of("."))
	}
	switch {
	case dir == "":
		c.frame.print(value.Value{})
	case len(c.args) == 1 || len(c.args) == 2 && c.args[1].Is("-P"):
		c.frame.print(value.Of(dir + "\n"))
	default:
		c.frame.print(value.Guess(dir + "\n"))
	}
	return c.done()
}
