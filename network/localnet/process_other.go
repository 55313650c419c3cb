//go:build !unix

package localnet

import (
	"errors"
	"os"
	"os/exec"
)

var errUnsupported = errors.New("the local network runs on Linux and macOS; on Windows, start it under WSL 2")

func startDetached(*exec.Cmd) error   { return errUnsupported }
func holdLock(*os.File) error         { return errUnsupported }
func isLocked(*os.File) (bool, error) { return false, nil }
