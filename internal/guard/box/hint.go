package box

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/writ/writ/internal/config"
	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/host/fspath"
	"github.com/writ/writ/internal/host/sandbox"
	"github.com/writ/writ/internal/host/terminal"
)

// A symptom is something that tools print when the box is in their way.
type symptom struct {
	pattern   *regexp.Regexp
	fact, ask string
	unless    func(grant) bool
}

func anyOf(phrases ...string) *regexp.Regexp {
	return regexp.MustCompile("(?i)" + strings.Join(phrases, "|"))
}

const appendOnly = "keeps git's objects append-only, so gc, repack and prune cannot remove any"

var symptoms = []symptom{
	{
		anyOf("could not resolve (host|proxy)", "temporary failure (in name resolution|resolving)", "network is unreachable", "name or service not known",
			"failed to lookup address", `dial (tcp|udp)[^\n]*lookup`, "couldn't resolve host", "ENOTFOUND", "EAI_AGAIN", "ENETUNREACH", "UnknownHostException"),
		"has no network", "network", func(g grant) bool { return g.network },
	},
	{
		anyOf("gpg failed to sign"),
		"hides signing keys", "secret ~/.gnupg", func(g grant) bool { return g.has(gpgKit) },
	},
	{
		anyOf(`permission denied \(publickey`, "host key verification failed", "couldn't load public key", "couldn't get agent socket"),
		"hides SSH keys", "secret ~/.ssh", func(g grant) bool { return g.has(sshKit) },
	},
	{
		anyOf("gh auth login"),
		"hides gh's credentials", "secret ~/.config/gh/hosts.yml", func(g grant) bool { return g.secretReads != nil },
	},
	{
		anyOf("ENEEDAUTH", "code E401"),
		"hides npm's credentials", "secret ~/.npmrc", func(g grant) bool { return g.secretReads != nil },
	},
	{
		anyOf("unable to locate credentials"),
		"hides AWS credentials", "secret ~/.aws", func(g grant) bool { return g.secretReads != nil },
	},
	{
		anyOf(`renaming pack to [^\n]*objects/pack/[^\n]*file exists`),
		appendOnly, "unboxed", func(grant) bool { return false },
	},
	{
		anyOf(`(chown|ownership)[^\n]*(invalid argument|EINVAL)`, `EINVAL[^\n]*chown`),
		"has one user, so no file can get another owner (tar has --no-same-owner)", "unboxed", func(grant) bool { return false },
	},
	{
		anyOf("no new privileges", `sudo: .*(setuid|owned by uid)`, `docker\.sock`, "connect to the docker daemon", "failed to connect to bus", "cannot open display"),
		"has no privileges, and none of this machine's services", "unboxed", func(grant) bool { return false },
	},
}

var (
	refusal      = anyOf("read-only file system", "EROFS", "permission denied", "EACCES", "not permitted", "EPERM", "resource busy", "EBUSY")
	absence      = anyOf("no such file", "ENOENT", "not found", "cannot find", "does not exist")
	creation     = anyOf("read-only file system", "EROFS", "creat", "mkdir", "touch")
	noServer     = anyOf("connection refused", "ECONNREFUSED", "(failed to|couldn't) connect")
	absolutePath = regexp.MustCompile("(?:^|[\\s'\"`‘(=])(/[^\\s'\"`’:,)]+)")
	portNumber   = regexp.MustCompile(`(?:port |:|, )(\d{2,5})\b`)
)

// Hint returns one line if the box is the likely cause of a failure, and
// otherwise nothing. Call it after Wait, with the end of what the command printed.
func (p *Process) Hint(exit Exit, outputTail []byte) string {
	// A command may shrug these off and report success, with its work half done.
	hint := p.hintAtLosses()
	if hint == "" && exit.Code > 0 {
		for _, diagnose := range []func(string) string{p.hintAtSecrets, p.hintAtNetwork, p.hintAtSymptoms, p.hintAtPaths} {
			if hint = diagnose(string(outputTail)); hint != "" {
				break
			}
		}
	}
	if p.exit.EndedJobs {
		hint = strings.TrimSpace(hint + " " + endedJobs)
	}
	if hint == "" {
		return ""
	}
	return "writ: " + terminal.Line(hint)
}

const endedJobs = "this command's background jobs were killed, as what an approval opens ends with the command."

func advise(fact, ask string) string {
	return fmt.Sprintf(`the box %s. To ask for it, start the command with the line "# writ: %s".`, fact, ask)
}

func (p *Process) hintAtLosses() string {
	if len(p.exit.Refused) > 0 {
		path := strings.TrimSuffix(cmp.Or(p.lostChange(), p.exit.Refused[0]), ".lock")
		if p.site.rules().InObjects(path) || p.site.rules().InGit(path) && strings.HasPrefix(filepath.Base(path), "gc.") {
			return advise(appendOnly, "unboxed")
		}
		if p.site.isGuard(path) {
			return "the box refused a change to " + p.site.shorten(path) + ", which only the operator may make."
		}
		if !action.ProtectedPath(path) && p.site.rules().InStrayGit(path) {
			return advise("lets no git folder be made or set up in the workspace, as at "+p.site.shorten(filepath.Dir(path))+", though /tmp may hold one", "unboxed")
		}
		return advise("refused a change to "+p.site.shorten(path), "write "+p.site.shorten(path))
	}
	if p.room.stages != nil && len(p.room.dropped) > 0 {
		path := p.site.shorten(p.room.dropped[0])
		return advise("dropped "+path+", which the request did not show", "write "+path)
	}
	return ""
}

func (p *Process) hintAtSecrets(output string) string {
	for _, path := range p.command.Mask {
		if !mentions(output, filepath.Base(path)) || !refusal.MatchString(output) && !strings.Contains(output, "fatal: ") {
			continue
		}
		name := p.site.shorten(path)
		if slices.Contains(p.changedSecrets, path) {
			return advise("hides "+name+", a secret file with changes that git has not staged", "secret "+name)
		}
		return advise("hides the secret file "+name+", unless "+config.NeedsFile+" lists it under env_files", "secret "+name)
	}
	for _, path := range p.command.Freeze {
		if mentions(output, filepath.Base(path)) && refusal.MatchString(output) {
			return advise("keeps "+p.site.shorten(path)+" read-only", "write "+p.site.shorten(path))
		}
	}
	for _, v := range p.env {
		if v.secret() && v.withheld(p.grant) && !networkSettings[v.name] && mentions(output, v.name) {
			return advise("withholds $"+v.name, "secret "+v.name)
		}
	}
	return ""
}

func mentions(output, word string) bool {
	return strings.Contains(output, word) && regexp.MustCompile(`(^|[^\w.])`+regexp.QuoteMeta(word)+`($|[^\w.]|\.(\s|$))`).MatchString(output)
}

func (p *Process) hintAtNetwork(output string) string {
	if host := p.room.network.refusedSince(p.started); host != "" {
		return advise("may not reach "+host, "network")
	}
	if p.grant.network || !noServer.MatchString(output) {
		return ""
	}
	for _, match := range portNumber.FindAllStringSubmatch(output, 20) {
		if port, _ := strconv.Atoi(match[1]); !slices.Contains(p.needs.Ports, port) && !slices.Contains(p.needs.Publish, port) && hostListens(port) {
			return advise(fmt.Sprintf("cannot reach port %d of this machine, unless %s lists it", port, config.NeedsFile), "network")
		}
	}
	return ""
}

// hostListens looks a port up, where connecting would be an act on contained code's say-so.
func hostListens(port int) bool {
	listening := regexp.MustCompile(fmt.Sprintf(`:%04X 0+:0000 0A `, port))
	return slices.ContainsFunc([]string{"/proc/net/tcp", "/proc/net/tcp6"}, func(table string) bool {
		sockets, _ := os.ReadFile(table)
		return listening.Match(sockets)
	})
}

func (p *Process) hintAtSymptoms(output string) string {
	for _, s := range symptoms {
		if !s.unless(p.grant) && s.pattern.MatchString(output) {
			return advise(s.fact, s.ask)
		}
	}
	return ""
}

func (p *Process) hintAtPaths(output string) string {
	seen := view{p.site, p.room.mounts}
	for line := range strings.Lines(output) {
		if !refusal.MatchString(line) && !absence.MatchString(line) {
			continue
		}
		for _, match := range slices.Backward(absolutePath.FindAllStringSubmatch(line, 5)) {
			path := filepath.Clean(match[1])
			name := p.site.shorten(path)
			m, _ := over(seen.mounts, path)
			switch {
			case p.site.owns(path), fspath.WithinAny(kernelFolders, path), fspath.Within(p.site.state, path):
			case creation.MatchString(line) && m.Access != sandbox.Writable && fspath.Exists(filepath.Dir(path)):
				if !p.site.isGuard(path) {
					return advise("cannot write to "+name, "write "+name)
				}
			case seen.shows(path) || !fspath.Exists(path):
			case action.SecretPath(path):
				return advise("hides the secret "+name, "secret "+name)
			case p.site.lentAt(path) != "":
				return "the box has a cache of its own there. The user's copy is at " + p.site.lentAt(path) + "."
			default:
				return advise("does not show "+name, "read "+name)
			}
		}
	}
	if p.command.ReadOnly && creation.MatchString(output) && refusal.MatchString(output) {
		return "the workspace is read-only for this command."
	}
	return ""
}
