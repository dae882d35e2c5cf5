package sandbox_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// probe does, inside a box, what a shell cannot.
func probe(name string, args []string) int {
	if err := probes[name](args); err != nil {
		fmt.Println(err)
		return 1
	}
	return 0
}

var probes = map[string]func(args []string) error{
	"dial": func(args []string) error {
		conn, err := net.Dial(args[0], args[1])
		if err == nil {
			_, err = io.Copy(os.Stdout, conn)
		}
		return err
	},
	"serve": func(args []string) error {
		listener, err := net.Listen(args[0], args[1])
		if err == nil {
			greet(listener)
		}
		return err
	},
	"exchange": func(args []string) error {
		return unix.Renameat2(unix.AT_FDCWD, args[0], unix.AT_FDCWD, args[1], unix.RENAME_EXCHANGE)
	},
	"truncate": func(args []string) error { return os.Truncate(args[0], 1) },
	"tmpfile": func(args []string) error {
		fd, err := unix.Open(".", unix.O_TMPFILE|unix.O_WRONLY, 0o644)
		if err != nil {
			return err
		}
		return unix.Linkat(unix.AT_FDCWD, "/proc/self/fd/"+strconv.Itoa(fd), unix.AT_FDCWD, args[0], unix.AT_SYMLINK_FOLLOW)
	},
	// syscall makes a call with small numbers for arguments.
	"syscall": func(args []string) error {
		var n [3]uintptr
		for i, arg := range args {
			value, _ := strconv.Atoi(arg)
			n[i] = uintptr(value)
		}
		_, _, errno := unix.Syscall(n[0], n[1], n[2], 0)
		return errno
	},
	// flicker creates a file while another thread keeps changing its name.
	"flicker": func(args []string) error {
		var names [2]uint64
		for i := range names {
			copy(unsafe.Slice((*byte)(unsafe.Pointer(&names[i])), 7), args[i])
		}
		name, cwd := new(uint64), unix.AT_FDCWD
		go func() {
			for i := 0; ; i++ {
				atomic.StoreUint64(name, names[i%2])
			}
		}()
		for range 5000 {
			if fd, _, errno := unix.Syscall6(unix.SYS_OPENAT, uintptr(cwd), uintptr(unsafe.Pointer(name)), unix.O_CREAT|unix.O_WRONLY, 0o644, 0, 0); errno == 0 {
				unix.Close(int(fd))
			}
		}
		return unix.Access(args[0], unix.F_OK)
	},
	"create": func(args []string) error {
		count, err := strconv.Atoi(args[0])
		for i := 0; i < count && err == nil; i++ {
			err = os.WriteFile("file"+strconv.Itoa(i), nil, 0o644)
		}
		return err
	},
}

// greet says hello to every client, until the listener closes.
func greet(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		fmt.Fprint(conn, "hello")
		conn.Close()
	}
}
