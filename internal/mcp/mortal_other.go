//go:build !linux

package mcp

import "syscall"

func mortal() *syscall.SysProcAttr { return nil }
