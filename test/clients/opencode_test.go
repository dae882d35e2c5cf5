//go:build linux

package clients

import (
	"fmt"
	"testing"

	"github.com/writ/writ/test/clients/mockmodel"
)

var opencode = realAgent{
	name:     "opencode",
	program:  "opencode-linux-*/bin/opencode",
	headless: []string{"run", "go"},
	shell: func(command string) mockmodel.Step {
		return mockmodel.Step{Tool: "bash", Args: map[string]any{"command": command}}
	},
	prepare: func(r *rig) []string {
		r.writeHome(".config/opencode/opencode.json", fmt.Sprintf(opencodeConfig, r.model.URL))
		return []string{
			"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_SHARE=1", "npm_config_offline=true",
		}
	},
}

const opencodeConfig = `{
  "model": "mock/m", "autoupdate": false, "share": "disabled",
  "permission": {"external_directory": "allow", "doom_loop": "allow"},
  "provider": {"mock": {"npm": "@ai-sdk/openai-compatible", "models": {"m": {}, "gpt-5.5": {}}, "options": {"baseURL": "%s/v1", "apiKey": "made-up"}}}
}`

func TestOpenCodesEssentials(t *testing.T) { essentials(t, opencode) }
