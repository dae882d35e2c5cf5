package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// clients are the programs that exist to talk to another machine.
// Their lists hold just the flags that take a value.
var clients = table{
	"curl": fetcher{
		flags: flags.List(`-AbcCdDeEFHKmPQrtTuUwxXyYz=* -o=> --output=> --output-dir=* --url=* --data=* --data-ascii=* --data-binary=*
			--data-raw=* --data-urlencode=* --json=* --form=* --form-string=* --upload-file=* --url-query=* --header=* --user=*
			--oauth2-bearer=* --proxy-user=* --cookie=* --cookie-jar=> --dump-header=> --cert=* --key=* --cacert=* --netrc-file=*
			--config=* --request=* --user-agent=* --referer=* --proxy=* --resolve=* --connect-to=* --write-out=* --range=*
			--max-time=* --connect-timeout=* --retry=* --retry-delay=* --retry-max-time=* --max-redirs=* --limit-rate=*
			--proto=* --unix-socket=* --variable=*`),
		bodies:  words("-d -F --data --data-ascii --data-binary --data-raw --data-urlencode --json --form --form-string"),
		uploads: words("-T --upload-file"),
		methods: words("-X --request"),
		headers: words("-H --header"),
		logins:  words("-u -U --user --proxy-user --oauth2-bearer"),
		keys:    words("-E -K -b --cert --key --netrc-file --config --cookie"),
		detours: words("-K -x --config --proxy --resolve --connect-to --unix-socket"),
		folders: words("--output-dir"),
		saves:   words("-O --remote-name --remote-name-all"),
	},
	"wget": fetcher{
		flags: flags.List(`-ABDeilPRtTUw=* -Ooa=> --output-document=> --output-file=> --directory-prefix=* --post-data=*
			--post-file=* --body-data=* --body-file=* --method=* --header=* --user=* --password=* --http-user=* --http-password=*
			--user-agent=* --tries=* --timeout=* --input-file=* --private-key=* --certificate=* --load-cookies=*`),
		bodies:  words("--post-data --body-data"),
		uploads: words("--post-file --body-file -i --input-file"),
		methods: words("--method"),
		headers: words("--header"),
		logins:  words("--user --password --http-user --http-password"),
		keys:    words("--private-key --certificate --load-cookies"),
		detours: words("-e -i --input-file"),
		folders: words("-P --directory-prefix"),
	},
	"http https xh xhs aria2c fetch lynx w3m links": fetcher{
		flags:     flags.List("-aA=* -o=> --auth=* --output=>"),
		logins:    words("-a --auth"),
		saves:     words("-d --download"),
		sendsRest: true,
	},

	"ssh mosh autossh": connector{session: true, flags: flags.List("-bBcDeEFIJLlmOoPpQRSWw=* -i=<")},
	"sftp ftp lftp":    connector{session: true, flags: flags.List("-bcFJoPu=* -i=<")},
	"telnet":           connector{session: true},
	"nc ncat netcat":   connector{runs: words("-e -c --exec --sh-exec"), flags: flags.List("-ceipqswxX=* --exec=* --sh-exec=*")},
	"socat":            rule(socat),
	"openssl":          rule(openssl),

	"dig nslookup host drill whois ping ping6 traceroute mtr nmap": connector{flags: flags.List("-ciptwW=")},
	"mail mailx sendmail mutt msmtp ssh-copy-id ssh-keyscan":       connector{flags: flags.List("-s=* -aA=<")},

	"scp": transfer{recursive: words("-r"), flags: flags.List("-cFJloPS=* -i=<")},
	"rsync": transfer{recursive: words("-r -a --recursive --archive"), flags: flags.List(`-ef=* --rsh=* --exclude=* --include=*
		--filter=* --exclude-from=* --files-from=* --port=* --chmod=* --timeout=* --bwlimit=*`)},

	"psql pg_dump pg_restore dropdb createdb": dataClient{statements: words("-c -f -l --command --file --list"), flags: flags.List("-cdfhpUv=* --command=* --dbname=* --file=* --host=*")},
	"mysql mariadb mysqldump mysqladmin":      dataClient{statements: words("-e --execute"), flags: flags.List("-DehPu=* -p=? --execute=* --host=*")},
	"mongo mongosh mongodump":                 dataClient{statements: words("--eval -f --file"), flags: flags.List("-fpu=* --eval=* --file=* --host=*")},
	"redis-cli valkey-cli":                    dataClient{inOperands: true, flags: flags.List("-ahnpu=*")},
}

// A fetcher makes web requests.
type fetcher struct {
	flags flags.Spec

	bodies, uploads []string // flags that send their value, or the file that it names
	methods         []string
	headers         []string
	logins, keys    []string // flags that log in with their value, or with the file that it names
	detours         []string // flags with which a request may go to another host
	folders         []string // flags that say where to save
	saves           []string // flags that save under the URL's name; with none listed, it always does
	sendsRest       bool     // the operands after the URL, and the standard input, are the request
}

var loginHeaderEndings = words("authorization auth token key secret cookie")

func isLoginHeader(header value.Value) bool {
	name, _, found := strings.Cut(strings.ToLower(header.Start()), ":")
	return found && slices.ContainsFunc(loginHeaderEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

func (f fetcher) apply(r *run) {
	line := f.flags.Parse(r.args)
	urls := slices.Concat(line.Operands, line.Values("--url"))
	sent := f.sent(r, line)
	var traits []action.Trait
	if method, _ := line.Last(f.methods...); line.Has(f.bodies...) || line.Has(f.uploads...) || line.Has(f.methods...) && !isOneOf(method, []string{"GET", "HEAD"}) {
		traits = append(traits, action.Publishes)
	}
	if line.Has(f.detours...) || len(urls) == 0 && !line.Has(infoFlags...) {
		r.connect("", sent, traits...)
	}
	for _, url := range urls {
		if path, local := strings.CutPrefix(url.Start(), "file://"); local {
			r.read(url.Derive(path))
		} else if !f.sendsRest || strings.Contains(hostOf(url), ".") || len(urls) == 1 || strings.Contains(url.Text, "/") {
			r.connect(hostOf(url), sent, traits...)
		}
	}
	r.taint = r.taint&^value.Credential | value.Downloaded
	r.outputs(line)
	if line.Has(f.saves...) || f.saves == nil && !line.Has("-O", "--output-document", "--spider") {
		f.save(r, line, urls)
	}
}

// sent returns the taint of all that goes into the request other than to log in.
func (f fetcher) sent(r *run, line *flags.Line) value.Taint {
	sent := value.TaintOf(line.Operands)
	for _, option := range line.Options {
		if option.Value == nil || option.Role == flags.Output {
			continue
		}
		given := *option.Value
		switch in := func(list []string) bool { return slices.Contains(list, option.Name) }; {
		case in(f.keys):
			r.mention(given)
			sent |= given.Taint &^ value.Credential
		case in(f.logins), in(f.headers) && isLoginHeader(given):
			sent |= given.Taint &^ value.Credential
		case in(f.uploads) && given.Is("."):
			sent |= r.input().Taint
		case in(f.uploads):
			sent |= given.Taint | r.read(given).Taint
		case option.Name == "--data-raw" || option.Name == "--form-string":
			sent |= given.Taint
		default:
			sent |= given.Taint | r.attachment(given)
		}
	}
	if f.sendsRest {
		for _, item := range line.Operands {
			sent |= r.attachment(item)
		}
		sent |= r.input().Taint
	}
	return sent
}

// attachment reads the file in @FILE, name@FILE, name=@FILE or name=<FILE.
func (r *run) attachment(field value.Value) value.Taint {
	start := field.Start()
	at := strings.IndexAny(start, "@<")
	if at < 0 || at > 0 && !value.Plain(start[:at]) {
		return 0
	}
	path := field.From(at + 1)
	path.Text, _, _ = strings.Cut(path.Text, ";")
	if at > 0 && start[at-1] != '=' {
		return r.mention(path)
	}
	return r.read(path).Taint
}

func (f fetcher) save(r *run, line *flags.Line, urls []value.Value) {
	folder, moved := line.Last(f.folders...)
	if !moved {
		folder = value.Of(".")
	}
	for _, url := range urls {
		address, _, _ := strings.Cut(url.Text, "?")
		r.write(placeIn(folder, url.Derive(address)), trace.Manner{})
	}
}

// hostOf returns the host in a URL or in user@host:port. It is empty if that is not known.
func hostOf(address value.Value) string {
	text := address.Start()
	if scheme, rest, found := strings.Cut(text, "://"); found && !strings.ContainsAny(scheme, "/?#@") {
		text = rest
	}
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text = text[:end]
	} else if !address.Known() {
		return ""
	}
	// Programs disagree on these, or expand them.
	if address.Splits || strings.ContainsAny(text, `\{} `) {
		return ""
	}
	text = text[strings.LastIndexByte(text, '@')+1:]
	if inner, bracketed := strings.CutPrefix(text, "["); bracketed {
		text, _, _ = strings.Cut(inner, "]")
	} else {
		text, _, _ = strings.Cut(text, ":")
	}
	if !value.Plain(text) {
		return ""
	}
	return strings.ToLower(text)
}

// remoteHost reports whether a path is on another machine, as host:path is.
func remoteHost(path value.Value) (host string, remote bool) {
	before, _, found := strings.Cut(path.Text, ":")
	if !found || before == "" && path.Known() || strings.Contains(before, "/") {
		return "", false
	}
	if strings.Contains(path.Start(), "://") {
		return hostOf(path), true
	}
	if len(path.Start()) <= len(before) {
		return "", true
	}
	return hostOf(value.Of(before)), true
}
