package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/writ/writ/internal/host/environ"
	"github.com/writ/writ/internal/host/saved"
)

// Codex has no flag that drops its tools, or the user's AGENTS.md and skills. So it runs from a home of our making,
// which shares only the sign-in and the settings that say where a prompt goes.

type table = map[string]any

var codexRouteKeys = []string{
	"model", "model_provider", "model_providers", "model_reasoning_effort", "openai_base_url", "chatgpt_base_url", "oss_provider",
	"forced_login_method", "forced_chatgpt_workspace_id",
}

const codexSettings = `
approval_policy = "never"
web_search = "disabled"
project_doc_max_bytes = 0
include_environment_context = false
include_permissions_instructions = false
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
agents.enabled = false
skills.include_instructions = false
skills.bundled.enabled = false
tools.experimental_request_user_input.enabled = false
tools.update_plan.enabled = false

[features]
apps = false
browser_use = false
code_mode = false
computer_use = false
daemon_auto_start = false
goals = false
hooks = false
image_generation = false
memories = false
multi_agent = false
multi_agent_v2 = false
plugins = false
shell_snapshot = false
shell_tool = false
sleep_tool = false
tool_suggest = false
unbounded_connection_retries = false
unified_exec = false
view_image = false
`

// usersCodexHome is "" if env names no home.
func usersCodexHome(env []string) string {
	if home := environ.Get(env, "HOME", "USERPROFILE"); home != "" {
		return cmp.Or(environ.Get(env, "CODEX_HOME"), filepath.Join(home, ".codex"))
	}
	return environ.Get(env, "CODEX_HOME")
}

// codexRoute reads the user's choice of model and provider.
func codexRoute(env []string) (table, error) {
	home := usersCodexHome(env)
	if !filepath.IsAbs(home) {
		return nil, errors.New("codex's settings cannot be found: set HOME or CODEX_HOME to a full path")
	}
	path := filepath.Join(home, "config.toml")
	data, err := saved.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	settings := table{}
	if err := toml.Unmarshal(data, &settings); err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w): correct it", path, err)
	}
	maps.Copy(settings, chosen(settings, "profiles", "profile"))
	route := table{}
	for _, key := range codexRouteKeys {
		if value, ok := settings[key]; ok {
			route[key] = value
		}
	}
	return route, nil
}

// chosen returns the entry of a table that another setting names, or nil.
func chosen(settings table, entries, choice string) table {
	all, _ := settings[entries].(table)
	name, _ := settings[choice].(string)
	entry, _ := all[name].(table)
	return entry
}

// codexVariables are those that say where Codex sends a prompt, and as whom. Its settings may name more.
func codexVariables(env []string) []string {
	names := []string{"CODEX_HOME", "CODEX_API_KEY", "CODEX_CA_CERTIFICATE", "CODEX_OSS_*", "OPENAI_BASE_URL"}
	route, _ := codexRoute(env) // Ask reports it
	provider := chosen(route, "model_providers", "model_provider")
	if name, ok := provider["env_key"].(string); ok {
		names = append(names, name)
	}
	headers, _ := provider["env_http_headers"].(table)
	for _, name := range headers {
		names = append(names, fmt.Sprint(name))
	}
	return names
}

func prepareCodexHome(ctx context.Context, p *program, system string) error {
	settings, err := codexRoute(p.env)
	if err != nil {
		return err
	}
	// A link, not a copy: Codex renews its tokens in place, and the old ones then stop working.
	signIn := filepath.Join(usersCodexHome(p.env), "auth.json")
	if _, err := os.Stat(signIn); err == nil && os.Symlink(signIn, p.file("auth.json")) != nil {
		if err := os.Link(signIn, p.file("auth.json")); err != nil {
			return fmt.Errorf("codex's sign-in cannot be shared (%w): set CODEX_API_KEY, or use another seat", err)
		}
	}
	// Skills also live in ~/.agents. HOME itself must stay, for version managers' launchers, so they are switched off one by one.
	skills := usersSkills(p.env)
	p.env = append(p.env, "CODEX_HOME="+p.dir)

	catalog, err := toollessCatalog(ctx, p)
	if err != nil {
		return err
	}
	if err := toml.Unmarshal([]byte(codexSettings), &settings); err != nil {
		return err
	}
	settings["model_catalog_json"], settings["model_instructions_file"] = p.file("models.json"), p.file("system.txt")
	settings["skills"].(table)["config"] = skills
	config, err := toml.Marshal(settings)
	return errors.Join(err, p.write("config.toml", config), p.write("models.json", catalog), p.write("system.txt", []byte(system)))
}

// toollessCatalog is Codex's own list of models, less the tools that it grants each one whatever the settings say.
func toollessCatalog(ctx context.Context, p *program) ([]byte, error) {
	output, err := p.run(ctx, "", "debug", "models", "--bundled")
	if err != nil {
		return nil, err
	}
	var catalog struct {
		Models []table `json:"models"`
	}
	if json.Unmarshal(output, &catalog) != nil || len(catalog.Models) == 0 {
		return nil, p.failure("it did not list its models")
	}
	for _, model := range catalog.Models {
		delete(model, "apply_patch_tool_type")
		delete(model, "tool_mode")
		delete(model, "multi_agent_version")
		maps.Copy(model, table{"shell_type": "disabled", "supports_search_tool": false, "experimental_supported_tools": []string{}})
	}
	return json.Marshal(catalog)
}

const maxSkillDepth = 8

// usersSkills switches off each skill in ~/.agents, which a $name in the prompt would otherwise send along.
func usersSkills(env []string) []table {
	off := []table{}
	home := environ.Get(env, "HOME", "USERPROFILE")
	if home == "" {
		return off
	}
	root := filepath.Join(home, ".agents", "skills")
	for depth := range maxSkillDepth {
		found, _ := fs.Glob(os.DirFS(root), strings.Repeat("*/", depth)+"SKILL.md") // unlike a walk, it follows links as Codex does
		for _, name := range found {
			off = append(off, table{"path": filepath.Join(root, name), "enabled": false})
		}
	}
	return off
}
