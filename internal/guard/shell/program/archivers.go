package program

import (
	"slices"
	"strings"

	"github.com/writ/writ/internal/guard/action"
	"github.com/writ/writ/internal/guard/shell/flags"
	"github.com/writ/writ/internal/guard/shell/trace"
	"github.com/writ/writ/internal/guard/shell/value"
)

// archivers are, but for listing, followed only far enough to see where a secret or a download goes.
var archivers = table{
	"tar gtar bsdtar": rule(tar),
	"zip":             rule(zip),
	"unzip":           rule(unzip),
	"gzip pigz":       compressor(".gz"),
	"bzip2":           compressor(".bz2"),
	"xz":              compressor(".xz"),
	"zstd":            compressor(".zst"),
}

var tarFlags = flags.List("-fCTXI= --file= --directory= --exclude= --files-from= --strip-components=")

func tar(r *run) {
	args := r.args
	if len(args) > 0 && args[0].Known() && !args[0].MayBeFlag() {
		args = slices.Concat([]value.Value{value.Of("-" + args[0].Text)}, args[1:])
	}
	if r.listsArchive(args) {
		return
	}
	line := tarFlags.Parse(args)
	archive, named := line.Last("-f", "--file")
	named = named && !archive.Is("-")
	folder, moved := line.Last("-C", "--directory")
	if !moved {
		folder = value.Of(".")
	}
	if !line.Has("-c", "-r", "-u", "--create", "--append", "--update") {
		if r.input(); named {
			r.read(archive)
		}
		if line.Has("-x", "--extract") && !line.Has("-O", "--to-stdout") {
			r.trace.Write(r.site, folder, r.filling(folder), value.Value{})
		}
		return
	}
	home := r.site.Dir
	r.site.Dir = r.enter(home, folder)
	for _, path := range line.Operands {
		r.search(path, action.Search{FollowsLinks: line.Has("-h", "--dereference"), Skips: excluding(line.Values("--exclude"))})
		if line.Has("--remove-files") {
			r.trace.Delete(r.site, path, true)
		}
	}
	if r.site.Dir = home; named {
		r.write(archive, trace.Manner{})
	}
}

var (
	tarListFlags  = flags.List("-tvzjJ -f= --list --verbose --gzip --file=")
	decompressors = words("gzip bzip2 lbzip2 xz zstd lzip lzma lzop compress")
)

// listsArchive proves tar -tf FILE. With a colon, the file is on another machine.
func (r *run) listsArchive(args []value.Value) bool {
	line := tarListFlags.Parse(args)
	archives := line.Values("-f", "--file")
	if line.Stray != nil || !line.Has("-t", "--list") || len(line.Operands) > 0 || len(archives) != 1 ||
		!archives[0].Known() || strings.Contains(archives[0].Text, ":") {
		return false
	}
	if slices.ContainsFunc(decompressors, func(name string) bool { _, planted := r.shadow(name); return planted }) {
		return false
	}
	r.claim = onlyReads
	r.read(archives[0])
	return true
}

var zipFlags = flags.List("-xiPb=*")

func zip(r *run) {
	line := zipFlags.Parse(r.args)
	if len(line.Operands) == 0 {
		return
	}
	for _, path := range line.Operands[1:] {
		r.search(path, action.Search{Skips: excluding(line.Values("-x"))})
	}
	if archive := line.Operands[0]; !archive.Is("-") {
		r.write(archive, trace.Manner{})
		r.trace.Stain(r.Dir, value.Concat(archive, value.Of(".zip")), r.taint)
	}
}

var unzipFlags = flags.List("-dP=")

func unzip(r *run) {
	if len(r.args) == 2 && r.args[0].Is("-l") && r.args[1].Known() && !r.args[1].MayBeFlag() && !value.HasWildcard(r.args[1].Text) {
		r.claim = onlyReads
		r.read(r.args[1])
		return
	}
	line := unzipFlags.Parse(r.args)
	if r.unlisted(); line.Has("-l", "-t", "-p", "-v", "-Z") {
		return
	}
	for _, folder := range orHere(line.Values("-d")) {
		r.trace.Write(r.site, folder, r.filling(folder), value.Value{})
	}
}

// A compressor replaces each file with one that has this suffix.
type compressor string

func (suffix compressor) apply(r *run) {
	line := flags.Spec{}.Parse(r.args)
	r.readAll(line.Operands)
	if line.Has("-c", "--stdout", "-d", "--decompress", "-l", "-t") {
		return
	}
	for _, path := range line.Operands {
		r.write(value.Concat(path, value.Of(string(suffix))), trace.Manner{})
		if !line.Has("-k", "--keep") {
			r.trace.Delete(r.site, path, false)
		}
	}
}
