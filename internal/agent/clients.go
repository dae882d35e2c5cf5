package agent

// All returns the adapter of every agent that Writ can govern.
func All() []Client { return []Client{claude{}, codex{}} }

// Named returns the adapter that the hook's command line calls name.
func Named(name string) (Client, bool) {
	for _, client := range All() {
		if client.Name() == name {
			return client, true
		}
	}
	return nil, false
}

// Makers says, by an agent's name, who trained the models that it usually runs.
var Makers = map[string]string{"claude": "anthropic", "codex": "openai"}
