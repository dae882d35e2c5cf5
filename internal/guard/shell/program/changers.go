package program

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

var changers = table{
	"rm grm": changer{deletes: true, recursive: words("-r -R --recursive"), flags: flags.List(`-dfiIrRv --dir --force
		--recursive --verbose --interactive=? --one-file-system --preserve-root=? --no-preserve-root`)},
	"rmdir":  changer{deletes: true, flags: flags.List("-v --verbose --ignore-fail-on-non-empty")},
	"unlink": changer{deletes: true},

	"rimraf trash trash-put srm": changer{deletes: true, alwaysRecursive: true},

	"mkdir":     changer{flags: flags.List("-pv -m= --parents --verbose --mode=")},
	"mkfifo":    changer{flags: flags.List("-m= --mode=")},
	"touch":     changer{flags: flags.List("-acm -dt= -r= --no-create --date= --reference=")},
	"truncate":  changer{flags: flags.List("-c -s= -r= --no-create --size= --reference=")},
	"fallocate": changer{flags: flags.List("-lo= --length= --offset=")},
	"shred":     changer{destroys: true, flags: flags.List("-fuvxz -ns= --force --verbose --zero --remove=? --iterations= --size=")},
	"dos2unix":  changer{},

	"chmod chown chgrp chattr chflags": changer{setting: true, recursive: words("-R --recursive"), flags: flags.List(`-cfRv
		--changes --quiet --recursive --silent --verbose --preserve-root --no-preserve-root`)},

	"tee sponge": rule(tee),
	"dd":         rule(dd),
	"patch":      rule(patch),
	"yq":         rule(yq),

	"cp": copier{does: copies, flags: flags.List(`-adfHiLnpPrRTuv -t= --archive --force --interactive --no-clobber --recursive
		--dereference --no-dereference --no-target-directory --update=? --verbose --preserve=? --target-directory=`)},
	"mv": copier{does: moves, flags: flags.List(`-finTuv -t= --force --interactive --no-clobber --no-target-directory
		--update=? --verbose --target-directory=`)},
	"ln": copier{does: links, flags: flags.List(`-fhinsTv -t= --force --no-dereference --no-target-directory --symbolic
		--verbose --target-directory=`)},
	"install": copier{does: copies, flags: flags.List("-cDpTv -gmot= --group= --mode= --owner= --target-directory=")},
}

// A changer writes or deletes each of its operands.
type changer struct {
	flags           flags.Spec
	recursive       []string
	alwaysRecursive bool
	deletes         bool
	destroys        bool // the point of it is that nothing can be recovered
	setting         bool // the first operand is a mode or an owner
}

func (c changer) apply(r *run) {
	r.claim = modelled
	line := r.parse(c.flags)
	paths := line.Operands
	// A mode such as -x reads as an unlisted flag, and leaves only paths.
	if c.setting && len(paths) > 0 && !paths[0].Splits && (line.Stray == nil || len(paths) > 1 && !r.trace.Exists(r.Dir, paths[0])) {
		paths = paths[1:]
	}
	if c.destroys {
		r.flag(action.Destructive, r.name+" leaves nothing to recover")
	}
	recursive := c.alwaysRecursive || line.Has(c.recursive...)
	if recursive {
		paths = r.covering(paths)
	}
	for _, path := range paths {
		if c.deletes {
			r.trace.Delete(r.site, path, recursive)
		} else {
			r.write(path, trace.Manner{Recursive: recursive})
		}
	}
}

// covering notes where several paths name all that shows in their folder.
func (r *run) covering(paths []value.Value) []value.Value {
	named := map[string]map[string]bool{}
	for _, path := range paths {
		if path.Known() && path.Covers == "" {
			folder, name := filepath.Split(strings.TrimRight(path.Text, "/"))
			if named[folder] == nil {
				named[folder] = map[string]bool{}
			}
			named[folder][name] = true
		}
	}
	paths = slices.Clone(paths)
	for i, path := range paths {
		folder, _ := filepath.Split(strings.TrimRight(path.Text, "/"))
		if len(named[folder]) > 1 && path.Known() {
			if r.namesAll(folder+".", named[folder]) {
				paths[i].Covers = folder + "."
			}
			delete(named, folder)
		}
	}
	return paths
}

func (r *run) namesAll(folder string, named map[string]bool) bool {
	shown := 0
	for _, entry := range r.trace.Entries(r.Dir, value.Of(folder)) {
		if entry.Name()[0] == '.' {
			continue
		}
		if shown++; !named[entry.Name()] {
			return false
		}
	}
	return shown > 1
}

var teeFlags = flags.List("-aip --append --ignore-interrupts")

func tee(r *run) {
	r.claim = onlyReads
	r.out = r.input()
	for _, path := range r.parse(teeFlags).Operands {
		r.put(path, trace.Manner{}, r.out)
	}
	if len(r.args) > 0 {
		r.out = r.out.Blur()
	}
}

func dd(r *run) {
	r.claim = modelled
	var in, out []value.Value
	for _, arg := range r.args {
		switch key, _, found := strings.Cut(arg.Start(), "="); {
		case !found || arg.Splits:
			r.doubtWord(arg)
		case key == "if":
			in = append(in, arg.From(len("if=")))
		case key == "of":
			out = append(out, arg.From(len("of=")))
		}
	}
	r.readAll(in)
	for _, path := range out {
		r.write(path, trace.Manner{})
	}
}

// yq is not a reader: two programs share the name, and one can load any file.
func yq(r *run) {
	line := flags.Spec{}.Parse(r.args)
	if r.unlisted(); line.Has("-i", "--inplace", "--in-place") && len(line.Operands) > 0 {
		r.editInPlace(line.Operands[len(line.Operands)-1:], value.Value{})
		r.doubted = true
	}
}
