package copilot

import (
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/writ/writ/internal/agent"
	"github.com/writ/writ/internal/agent/internal/files"
	"github.com/writ/writ/internal/agent/internal/objection"
)

const onCommandLine = "Copilot CLI's command line"

// flagRule is one rule in the value of --deny-tool or --allow-tool, with its kind and its argument.
var flagRule = regexp.MustCompile(`([\w-]+)(?:\(([^)]*)\))?`)

func (inv invocation) rules(flag string) [][]string {
	return flagRule.FindAllStringSubmatch(strings.Join(inv.flags[flag], ","), -1)
}

// ruleSet gathers what Copilot was told to deny.
type ruleSet struct{ rules []objection.Rule }

// Objects implements [agent.Client].
func (c Client) Objects(m agent.Message, from agent.Process, commands []string) (agent.Decision, string) {
	var found ruleSet
	launch, err := invocationOf(from)
	if err != nil {
		found.rules = append(found.rules, objection.Unreadable(onCommandLine, err))
	}
	found.flags(launch)
	found.saved(filepath.Join(settingsFolder(from), "settings.json"))
	found.saved(filepath.Join(settingsFolder(from), "config.json"))
	for _, project := range files.ProjectFolders(m.Origin) {
		found.saved(filepath.Join(project, ".github", "copilot", "settings.json"))
		found.saved(filepath.Join(project, ".github", "copilot", "settings.local.json"))
	}
	for _, managed := range agent.ManagedSettings(c) {
		found.managed(filepath.Join(managed, "managed-settings.json"), m, from)
	}
	return objection.Strictest(found.rules, m, from, commands)
}

func settingsFolder(from agent.Process) string {
	return agent.SettingsFolder(Client{}, from.Env["HOME"], from.Env)
}

// disablesHooks reports whether the user has switched off any hook. Each is named by a hash, so it may be Writ's.
func disablesHooks(_ string, from agent.Process) bool {
	var settings struct {
		Disabled []any `json:"disabledHooks"`
	}
	return files.DecodeSettings(filepath.Join(settingsFolder(from), "settings.json"), &settings) != nil || len(settings.Disabled) > 0
}

func (set *ruleSet) add(decision agent.Decision, rule, source string, matches func(*objection.Survey) bool) {
	if matches != nil {
		set.rules = append(set.rules, objection.Quoting(decision, rule, source, matches))
	}
}

func (set *ruleSet) flags(launch invocation) {
	for _, rule := range launch.rules("--deny-tool") {
		switch kind, argument := rule[1], rule[2]; kind {
		case "shell":
			set.add(agent.Refuse, rule[0], onCommandLine, func(s *objection.Survey) bool {
				return argument == "" || slices.ContainsFunc(s.Commands, func(words []string) bool { return denies(argument, words) })
			})
		case "url":
			set.add(agent.Refuse, rule[0], onCommandLine, namesSite(argument))
		}
	}
	for site := range strings.SplitSeq(strings.Join(launch.flags["--deny-url"], ","), ",") {
		if site = strings.TrimSpace(site); site != "" {
			set.add(agent.Refuse, "url("+site+")", onCommandLine, namesSite(site))
		}
	}
}

func (set *ruleSet) saved(path string) {
	var settings struct {
		Denied []string `json:"deniedUrls"`
		Older  []string `json:"denied_urls"`
	}
	if err := files.DecodeSettings(path, &settings); err != nil {
		set.rules = append(set.rules, objection.Unreadable(path, err))
	}
	for _, site := range append(settings.Denied, settings.Older...) {
		set.add(agent.Refuse, "url("+site+")", path, namesSite(site))
	}
}

// managed reads an administrator's rules, which are written much as Claude Code's are.
func (set *ruleSet) managed(path string, m agent.Message, from agent.Process) {
	var settings struct {
		Permissions struct {
			Deny  []string `json:"deny"`
			Ask   []string `json:"ask"`
			Limit []string `json:"limitTo"`
		} `json:"permissions"`
	}
	if err := files.DecodeSettings(path, &settings); err != nil {
		set.rules = append(set.rules, objection.Unreadable(path, err))
	}
	alike := objection.Patterns{Home: from.Env["HOME"], Bases: []string{m.Action.Dir, m.Origin}}
	for decision, rules := range map[agent.Decision][]string{agent.Refuse: settings.Permissions.Deny, agent.Ask: settings.Permissions.Ask} {
		for _, rule := range rules {
			if site, isSite := domainOf(rule); isSite {
				set.add(decision, rule, path, namesSite(site))
			} else if command, isShell := strings.CutPrefix(rule, "Shell"); isShell {
				set.add(decision, rule, path, alike.Matcher("Bash"+command, path))
			} else {
				set.add(decision, rule, path, alike.Matcher(rule, path))
			}
		}
	}
	if limit := settings.Permissions.Limit; limit != nil {
		set.add(agent.Refuse, "limitTo", path, func(s *objection.Survey) bool {
			return slices.ContainsFunc(hostsIn(s), func(host string) bool {
				return !slices.ContainsFunc(limit, func(rule string) bool { site, _ := domainOf(rule); return objection.Wildcard(hostOf(site), host) })
			})
		})
	}
}

func domainOf(rule string) (site string, found bool) {
	site, found = strings.CutPrefix(rule, "Domain")
	return strings.Trim(site, "()"), found
}

// denies reports whether a command is the rule's program with the rule's other words, in order.
// Copilot looks past options to find them, as in `git -C dir push`.
func denies(rule string, words []string) bool {
	wanted := strings.Fields(strings.TrimSuffix(rule, ":*"))
	if len(wanted) == 0 || len(words) == 0 || words[0] != wanted[0] {
		return len(wanted) == 0
	}
	for _, word := range words {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

// namesSite matches a rule's host, whatever the protocol, port and path. The empty rule matches every host.
func namesSite(site string) func(*objection.Survey) bool {
	pattern := hostOf(site)
	return func(s *objection.Survey) bool {
		return slices.ContainsFunc(hostsIn(s), func(host string) bool {
			return site == "" || objection.Wildcard(pattern, host) || pattern == "*."+host
		})
	}
}

var (
	webAddress = regexp.MustCompile(`^(?:-[\w-]+=)?(?i:(https?://\S+))`)
	bareSite   = regexp.MustCompile(`^\w[\w-]*(\.[\w-]+)+([:/]|$)`)
)

// hostsIn lists the hosts of the web addresses that commands are given. curl and wget need no protocol.
func hostsIn(s *objection.Survey) (hosts []string) {
	for _, words := range s.Commands {
		for _, word := range words[1:] {
			if address := webAddress.FindStringSubmatch(word); address != nil {
				hosts = append(hosts, hostOf(address[1]))
			} else if (words[0] == "curl" || words[0] == "wget") && bareSite.MatchString(word) {
				hosts = append(hosts, hostOf(word))
			}
		}
	}
	return hosts
}

func hostOf(site string) string {
	if _, rest, hasProtocol := strings.Cut(site, "://"); hasProtocol {
		site = rest
	}
	if end := strings.IndexAny(site, `/?#\`); end >= 0 {
		site = site[:end]
	}
	address := url.URL{Host: site[strings.LastIndexByte(site, '@')+1:]}
	return strings.TrimSuffix(strings.ToLower(address.Hostname()), ".")
}
