package authority

import (
	"crypto/sha3"
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/writ/writ/verify/format"
)

// An Identity is what a program says that it is and, kept apart, the bytes that it is.
type Identity struct {
	Product format.Product `json:"product"`
	Code    format.Code    `json:"code"`
}

// Version is that of the running program.
func Version() format.Name {
	info, _ := debug.ReadBuildInfo()
	return VersionOf(info)
}

// VersionOf is that of a build, of which nothing may be known.
func VersionOf(info *debug.BuildInfo) format.Name {
	version := format.Name("unknown")
	if info != nil {
		// Go writes "v1.0.0+dirty" and "(devel)", which are not names.
		_ = version.UnmarshalText([]byte(strings.NewReplacer("+", "-", "(", "", ")", "").Replace(info.Main.Version)))
	}
	return version
}

// OwnIdentity is that of the running writ, with the hook at this path if there is one.
func OwnIdentity(hook string) (id Identity, err error) {
	self, err := os.Executable()
	if err != nil {
		return id, err
	}
	if runtime.GOOS == "linux" {
		self = "/proc/self/exe" // the bytes that run, even if the file has been replaced since
	}
	id.Product = format.Product{Name: format.ProductName, Version: Version()}
	id.Code, err = Measure(self, hook)
	return id, err
}

// Measure hashes a writ, and its hook if there is one.
func Measure(writ, hook string) (format.Code, error) {
	writHash, err := hashFile(writ)
	hookHash, hookErr := hashFile(hook)
	if errors.Is(hookErr, fs.ErrNotExist) {
		return format.Code{format.ProductName: writHash}, err
	}
	return format.Code{format.ProductName: writHash, "writ-hook": hookHash}, errors.Join(err, hookErr)
}

func hashFile(path string) (format.Hash, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	h := sha3.New384()
	_, err = io.Copy(h, file)
	return format.HashOf(h.Sum(nil)), err
}
