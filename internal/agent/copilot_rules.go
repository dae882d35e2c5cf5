package agent

import (
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const copilotCommandLine = "Copilot CLI's command line"

// copilotRule is one rule in the value of --deny-tool or --allow-tool, with its kind and its argument.
var copilotRule = regexp.MustCompile(`([\w-]+)(?:\(([^)]*)\))?`)

func (l copilotLaunch) rules(flag string) [][]string {
	return copilotRule.FindAllStringSubmatch(strings.Join(l.flags[flag], ","), -1)
}

// copilotRules gathers what Copilot was told to deny.
type copilotRules struct{ rules []userRule }

func (c copilot) Objects(m Message, from Process, commands []string) (Decision, string) {
	var found copilotRules
	launch, err := copilotLaunchOf(from)
	if err != nil {
		found.rules = append(found.rules, unreadable(copilotCommandLine, err))
	}
	found.flags(launch)
	found.saved(filepath.Join(copilotFolder(from), "settings.json"))
	found.saved(filepath.Join(copilotFolder(from), "config.json"))
	for _, project := range projectFolders(m.Origin) {
		found.saved(filepath.Join(project, ".github", "copilot", "settings.json"))
		found.saved(filepath.Join(project, ".github", "copilot", "settings.local.json"))
	}
	for _, managed := range ManagedSettings(c) {
		found.managed(filepath.Join(managed, "managed-settings.json"), m, from)
	}
	return objection(found.rules, m, from, commands)
}

func copilotFolder(from Process) string { return SettingsFolder(copilot{}, from.Env["HOME"], from.Env) }

// copilotDisablesHooks reports whether the user has switched off any hook. Each is named by a hash, so it may be Writ's.
func copilotDisablesHooks(_ string, from Process) bool {
	var settings struct {
		Disabled []any `json:"disabledHooks"`
	}
	return DecodeSettings(filepath.Join(copilotFolder(from), "settings.json"), &settings) != nil || len(settings.Disabled) > 0
}

func (c *copilotRules) add(decision Decision, rule, source string, matches func(*survey) bool) {
	verb := map[Decision]string{Refuse: "denies", Ask: "asks about"}[decision]
	if matches != nil {
		c.rules = append(c.rules, userRule{decision, fmt.Sprintf("The user's rule %s in %s %s this.", rule, source, verb), matches})
	}
}

func (c *copilotRules) flags(launch copilotLaunch) {
	for _, rule := range launch.rules("--deny-tool") {
		switch kind, argument := rule[1], rule[2]; kind {
		case "shell":
			c.add(Refuse, rule[0], copilotCommandLine, func(s *survey) bool {
				return argument == "" || slices.ContainsFunc(s.commands, func(words []string) bool { return copilotDenies(argument, words) })
			})
		case "url":
			c.add(Refuse, rule[0], copilotCommandLine, namesSite(argument))
		}
	}
	for site := range strings.SplitSeq(strings.Join(launch.flags["--deny-url"], ","), ",") {
		if site = strings.TrimSpace(site); site != "" {
			c.add(Refuse, "url("+site+")", copilotCommandLine, namesSite(site))
		}
	}
}

func (c *copilotRules) saved(path string) {
	var settings struct {
		Denied []string `json:"deniedUrls"`
		Older  []string `json:"denied_urls"`
	}
	if err := DecodeSettings(path, &settings); err != nil {
		c.rules = append(c.rules, unreadable(path, err))
	}
	for _, site := range append(settings.Denied, settings.Older...) {
		c.add(Refuse, "url("+site+")", path, namesSite(site))
	}
}

// managed reads an administrator's rules, which are written much as Claude Code's are.
func (c *copilotRules) managed(path string, m Message, from Process) {
	var settings struct {
		Permissions struct {
			Deny  []string `json:"deny"`
			Ask   []string `json:"ask"`
			Limit []string `json:"limitTo"`
		} `json:"permissions"`
	}
	if err := DecodeSettings(path, &settings); err != nil {
		c.rules = append(c.rules, unreadable(path, err))
	}
	alike := claudeRules{home: from.Env["HOME"], bases: []string{m.Action.Dir, m.Origin}}
	for decision, rules := range map[Decision][]string{Refuse: settings.Permissions.Deny, Ask: settings.Permissions.Ask} {
		for _, rule := range rules {
			if site, isSite := domainOf(rule); isSite {
				c.add(decision, rule, path, namesSite(site))
			} else if command, isShell := strings.CutPrefix(rule, "Shell"); isShell {
				c.add(decision, rule, path, alike.matcher("Bash"+command, path))
			} else {
				c.add(decision, rule, path, alike.matcher(rule, path))
			}
		}
	}
	if limit := settings.Permissions.Limit; limit != nil {
		c.add(Refuse, "limitTo", path, func(s *survey) bool {
			return slices.ContainsFunc(hostsIn(s), func(host string) bool {
				return !slices.ContainsFunc(limit, func(rule string) bool { site, _ := domainOf(rule); return wildcard(hostOf(site), host) })
			})
		})
	}
}

func domainOf(rule string) (site string, found bool) {
	site, found = strings.CutPrefix(rule, "Domain")
	return strings.Trim(site, "()"), found
}

// copilotDenies reports whether a command is the rule's program with the rule's other words, in order.
// Copilot looks past options to find them, as in `git -C dir push`.
func copilotDenies(rule string, words []string) bool {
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
func namesSite(site string) func(*survey) bool {
	pattern := hostOf(site)
	return func(s *survey) bool {
		return slices.ContainsFunc(hostsIn(s), func(host string) bool {
			return site == "" || wildcard(pattern, host) || pattern == "*."+host
		})
	}
}

var (
	webAddress = regexp.MustCompile(`^(?:-[\w-]+=)?(?i:(https?://\S+))`)
	bareSite   = regexp.MustCompile(`^\w[\w-]*(\.[\w-]+)+([:/]|$)`)
)

// hostsIn lists the hosts of the web addresses that commands are given. curl and wget need no protocol.
func hostsIn(s *survey) (hosts []string) {
	for _, words := range s.commands {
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
