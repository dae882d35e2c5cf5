package program

import (
	"slices"

	"github.com/writ/writ/internal/guard/shell/flags"
)

// A flag is listed only if it is harmless in both the GNU and the BSD program.
var readers = table{
	// Showing files.
	"cat": reader{tame: true, prints: unchanged, flags: flags.List(`-AbeEnstTuv --show-all --number --number-nonblank
		--show-ends --show-tabs --show-nonprinting --squeeze-blank`)},
	"head": reader{tame: true, prints: someLines("-# -n --lines"), flags: flags.List(`-# -qvz -nc= --lines= --bytes=
		--quiet --silent --verbose --zero-terminated`)},
	"tail": reader{tame: true, prints: someLines("-# -n --lines"), flags: flags.List(`-# -fFqrvz -nc= --lines= --bytes=
		--follow=? --retry --quiet --silent --verbose --zero-terminated`)},
	"nl": reader{tame: true, flags: flags.List(`-p -bdfhilnsvw= --body-numbering= --number-format= --number-separator=
		--number-width= --starting-line-number= --line-increment=`)},
	"tac":           reader{prints: someLines(""), flags: flags.List("-br -s= --before --regex --separator=")},
	"rev":           reader{},
	"od":            reader{flags: flags.List("-abcdfhilosvx -AjNt= -w=? --address-radix= --skip-bytes= --read-bytes= --format= --width=?")},
	"hexdump hd":    reader{flags: flags.List("-bcCdovx -ens= --canonical --length= --skip=")},
	"xxd":           rule(xxd),
	"strings":       rule(printable),
	"base64 base32": reader{prints: decoded, flags: flags.List("-dD -w= --decode --wrap=")},
	"zcat gzcat":    reader{flags: flags.List("-f")},
	"bzcat xzcat":   reader{},
	"file":          reader{flags: flags.List("-bhiIkLN --brief --mime --mime-type --mime-encoding --dereference --no-dereference")},
	"wc":            reader{tame: true, prints: count, flags: flags.List("-clLmw --bytes --chars --lines --words --max-line-length")},
	"cksum sum":     reader{tame: true},
	"md5":           reader{flags: flags.List("-qr")},
	"shasum":        reader{flags: flags.List("-bt -a= --algorithm= --tag")},
	"cmp":           reader{flags: flags.List("-bls -in= --print-bytes --verbose --quiet --silent --bytes= --ignore-initial=")},
	"comm":          reader{flags: flags.List("-123iz --check-order --nocheck-order --output-delimiter= --total")},
	"diff":          reader{operands: trees, flags: diffFlags},

	"md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum": reader{tame: true, flags: flags.List("-btz --binary --text --tag")},

	"less more most pg bat batcat zless zmore bzless xzless glow mdcat delta colordiff pygmentize": rule(viewer),

	// Reshaping text.
	"sort": reader{prints: someLines("-f -n -r -u -V -z"), flags: flags.List(`-bcCdfghiMmnRrsuVz -kt= -o=> --output=>
		--check=? --dictionary-order --ignore-case --ignore-leading-blanks --general-numeric-sort --human-numeric-sort
		--month-sort --numeric-sort --random-sort --version-sort --reverse --stable --unique --merge --zero-terminated
		--key= --field-separator= --sort=`)},
	"uniq": reader{operands: inThenOut, prints: someLines("-d -i -u"), flags: flags.List(`-cdDiuz -fsw= --count --repeated
		--ignore-case --unique --skip-fields= --skip-chars= --check-chars= --all-repeated=? --group=?`)},
	"cut": reader{flags: flags.List(`-nswz -bcdf= --bytes= --characters= --delimiter= --fields= --complement
		--only-delimited --output-delimiter=`)},
	"tr":              reader{operands: textFilter, flags: flags.List("-cCdst --complement --delete --squeeze-repeats")},
	"paste":           reader{flags: flags.List("-sz -d= --serial --delimiters=")},
	"join":            reader{flags: flags.List("-i -12aejotv= --ignore-case --header --nocheck-order")},
	"column":          reader{flags: flags.List("-tx -cos= --table --separator= --output-separator=")},
	"fold":            reader{flags: flags.List("-# -bs -w= --bytes --spaces --width=")},
	"fmt":             reader{flags: flags.List("-# -csu -w= --width= --split-only --uniform-spacing")},
	"expand unexpand": reader{flags: flags.List("-ai -t= --all --initial --tabs=")},
	"pr":              reader{flags: flags.List("-# -dmt -lw= -ns=?")},
	"shuf":            reader{prints: someLines("-n"), flags: flags.List("-n= -i= -o=> --head-count= --input-range= --output=>")},
	"tsort":           reader{},
	"iconv":           reader{flags: flags.List("-cs -ft= -o=> --from-code= --to-code= --output=>")},
	"numfmt":          reader{operands: textFilter, flags: flags.List("-d= --to= --from= --field= --suffix= --format= --padding= --header=?")},

	// Looking at names.
	"ls": reader{operands: namesHere, tame: true, prints: listed, atLinks: describesLinks, recursive: words("-R --recursive"), flags: flags.List(`
		-1@aAbBcCdefFgGhHiklmnNoOpqQrRsStuUvxX -Iw= --all --almost-all --directory --human-readable --inode --reverse
		--recursive --size --si --full-time --group-directories-first --numeric-uid-gid --no-group --classify=? --color=?
		--format= --hide= --ignore= --sort= --time= --time-style= --block-size= --indicator-style= --width=`)},
	"tree": reader{operands: namesBelow, flags: flags.List(`-adfFghiJnpqrstuvxCDNQU -LIP= --dirsfirst --du --gitignore
		--matchdirs --noreport --prune --si --charset= --filelimit= --sort=`)},
	"du": reader{operands: namesBelow, atLinks: anyway, tame: true, flags: flags.List(`-0abchkmsSx -dBt= --all --apparent-size --bytes --inodes
		--total --human-readable --si --summarize --one-file-system --max-depth= --exclude= --threshold= --block-size= --time=?`)},
	"stat":     reader{operands: names, atLinks: without("-L", "--dereference", "-f"), tame: true, flags: flags.List("-fLx -c= --format= --printf= --dereference --terse")},
	"realpath": reader{operands: names, prints: ofPath(realPath), flags: flags.List("-eLmPqsz --relative-to= --relative-base=")},
	"readlink": reader{operands: names, atLinks: without("-e", "-f", "-m", "--canonicalize"), flags: flags.List("-efmnqsvz --canonicalize")},
	"basename": reader{operands: text, tame: true, prints: ofPath(lastName)},
	"dirname":  reader{operands: text, tame: true, prints: ofPath(parentName)},

	// Asking about the system.
	"which":          reader{operands: text, prints: ofPath(foundProgram), flags: flags.List("-as")},
	"whereis":        reader{operands: text, flags: flags.List("-bms")},
	"whoami logname": reader{operands: none, prints: userName},
	"id":             reader{operands: text, prints: identity},
	"groups":         reader{operands: text},
	"uname":          reader{operands: none, flags: flags.List("-aimnoprsv --all --kernel-name --kernel-release --machine --operating-system")},
	"arch tty pwd":   reader{operands: none},
	"nproc":          reader{operands: none, flags: flags.List("--all")},
	"hostname":       reader{operands: none, flags: flags.List("-fIs --short --fqdn")},
	"uptime":         reader{operands: none, flags: flags.List("-ps --pretty --since")},
	"free":           reader{operands: none, flags: flags.List("-bghkmtw --human --si --total")},
	"df":             reader{operands: text, flags: flags.List("-ahHiklmPT --human-readable --inodes --print-type --total --output=?")},
	"lscpu sw_vers":  reader{operands: none},
	"lsb_release":    reader{operands: none, flags: flags.List("-acdirs")},
	"locale":         reader{operands: text, flags: flags.List("-a")},
	"getconf":        reader{operands: text, flags: flags.List("-a")},
	"printenv":       rule(printenv),
	"date": reader{operands: formats, flags: flags.List(`-uR -I=? -d=* -r=< --date=* --utc --universal --iso-8601=?
		--rfc-3339= --rfc-email`)},

	// Working on their arguments alone.
	"test [":                               rule(test),
	"seq":                                  reader{operands: text, prints: sequence},
	"echo":                                 reader{operands: text, tame: true, prints: echoed},
	"printf":                               reader{operands: text, tame: true, prints: formatted},
	"true false sleep expr factor cal yes": reader{operands: text},
}

var diffFlags = flags.List(`-aBbcdEiNpqrstTuwyZ -CUWIx= --brief --recursive --new-file --text --minimal --side-by-side
	--suppress-common-lines --report-identical-files --ignore-all-space --ignore-space-change --ignore-blank-lines
	--ignore-case --ignore-trailing-space --strip-trailing-cr --show-c-function --unified=? --context=? --color=?
	--width= --exclude= --label=* --ignore-matching-lines=`)

// versionFlags are the arguments that, alone, make a program print its version and stop.
// Toolchains that a repository can redirect, such as cargo's and yarn's, are left out.
var versionFlags = byName(map[string][]string{
	`awk bash cat cc clang cmake curl diff docker find g++ gawk gcc gh grep gzip head jq ls make rg sed sort
	tail tar tree wc wget xargs zsh`: {"--version"},
	"git":                    {"--version", "version", "-v"},
	"go":                     {"version"},
	"java javac":             {"--version", "-version"},
	"node npm perl php ruby": {"--version", "-v"},
	"python python3":         {"--version", "-V"},
})

// helpful are the programs, besides plain readers, that answer a lone --help by printing. Git starts a viewer.
var helpful = words("awk chmod cp curl find grep gzip jq ln mkdir mv rg rm sed tar touch unzip wget xargs")

func explainsItself(name string, m model) bool {
	_, plain := m.(reader)
	return plain || slices.Contains(helpful, name)
}
