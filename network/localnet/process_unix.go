//go:build unix

package localnet

import (
	"errors"
	"os"
	"os/exec"
	"syscall"
)

var errUnsupported error

// startDetached starts cmd in a session of its own, out of reach of the terminal's signals.
func startDetached(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}

// holdLock locks f for as long as any process has it open.
func holdLock(f *os.File) error { return syscall.Flock(int(f.Fd()), syscall.LOCK_EX) }

func isLocked(f *os.File) (bool, error) {
	err := syscall.Flock(int(f.Fd()), syscall.LOCK_SH|syscall.LOCK_NB)
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return true, nil
	}
	return false, err
}
