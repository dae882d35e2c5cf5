package agent

func (generic) About() *About { return &aboutGeneric }

var aboutGeneric = About{
	Title: "a home-made agent", Program: "", Maker: "",
	Propose: func(run, dir, command string) map[string]any {
		return map[string]any{"run": run, "call": "probe", "dir": dir, "tool": "shell", "input": map[string]string{"command": command}}
	},
}
