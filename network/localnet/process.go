package localnet

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// ErrNoFabric means that Fabric's programs are not installed.
var ErrNoFabric = errors.New(`the programs 'peer' and 'orderer' of Hyperledger Fabric are not both on PATH; install the official release with

  curl -sSLO https://raw.githubusercontent.com/hyperledger/fabric/main/scripts/install-fabric.sh
  bash install-fabric.sh --fabric-version 3.1.5 binary
  export PATH="$PWD/bin:$PATH"`)

const (
	stopTimeout = 10 * time.Second
	// logSpec leaves out the lines that Fabric writes for every call.
	logSpec = "info:comm.grpc.server,endorser,gateway=warning"
)

// Installed reports whether this machine can run a network.
func Installed() bool {
	_, peerErr := exec.LookPath("peer")
	_, ordererErr := exec.LookPath("orderer")
	return errors.Join(errUnsupported, peerErr, ordererErr) == nil
}

// findPrograms checks that the nodes can be started, and returns this program's path.
func findPrograms() (self string, err error) {
	switch {
	case errUnsupported != nil:
		return "", errUnsupported
	case !Installed():
		return "", ErrNoFabric
	case !servesChildren:
		return "", errors.New("a program that starts a network must call localnet.RunChild first in main")
	}
	return os.Executable()
}

// start runs a node in the background, and calls exited if it ends while this process lives.
//
// The node's standard input is its locked pid file. The system drops the lock
// when the node dies, so a pid that another program has since been given is
// never taken for it.
func (n *Network) start(node Node, self string, exited func(error)) error {
	dir := n.NodeDir(node.Name)
	log, err := os.OpenFile(filepath.Join(dir, logFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	pid, err := os.Create(filepath.Join(dir, pidFile))
	if err != nil {
		return err
	}
	defer pid.Close()
	if err := errors.Join(pid.Chmod(0o600), holdLock(pid)); err != nil {
		return err
	}
	cmd := n.command(node, self)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = pid, log, log
	if err := startDetached(cmd); err != nil {
		return fmt.Errorf("cannot start %s: %w", node.Name, err)
	}
	go func() {
		status := cmd.Wait()
		exited(fmt.Errorf("%s has stopped (%v); its log ends:\n%s", node.Name, status, tail(log.Name())))
	}()
	if _, err := pid.WriteString(strconv.Itoa(cmd.Process.Pid)); err != nil {
		return errors.Join(err, cmd.Process.Kill())
	}
	return nil
}

// command gives a node an environment of its own, since the CORE_ and ORDERER_
// variables of a shell that works with another network would override its configuration.
func (n *Network) command(node Node, self string) *exec.Cmd {
	cmd, role := exec.Command("orderer"), ""
	switch node.Kind {
	case Peer:
		cmd, role = exec.Command("peer", "node", "start"), builderRole
	case Server:
		cmd, role = exec.Command(self, n.serverArgs(node)...), serverRole
	}
	cmd.Dir = n.NodeDir(node.Name)
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"TMPDIR=" + os.TempDir(),
		"FABRIC_CFG_PATH=" + cmd.Dir,
		"FABRIC_LOGGING_SPEC=" + cmp.Or(os.Getenv("FABRIC_LOGGING_SPEC"), logSpec),
		"FABRIC_LOGGING_FORMAT=%{time:2006-01-02 15:04:05.000} %{level:.4s} [%{module}] %{message}",
		// Go otherwise hands freed memory back at once, and a peer pays to fault it in again for each large block.
		"GODEBUG=madvdontneed=0",
		roleVariable + "=" + role,
	}
	return cmd
}

// pid returns the process id of a node, or zero if it is not running.
func (n *Network) pid(node Node) (int, error) {
	f, err := os.Open(filepath.Join(n.NodeDir(node.Name), pidFile))
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	defer f.Close()
	if locked, err := isLocked(f); !locked {
		return 0, err
	}
	var pid int
	if _, err := fmt.Fscan(f, &pid); err != nil || pid <= 1 {
		return 0, fmt.Errorf("%s is running, but %s does not hold its process id", node.Name, f.Name())
	}
	return pid, nil
}

// terminate asks a node to stop, and kills it if it does not.
func (n *Network) terminate(node Node) error {
	for _, signal := range []os.Signal{syscall.SIGTERM, os.Kill} {
		pid, err := n.pid(node)
		if pid == 0 {
			return err
		}
		process, err := os.FindProcess(pid)
		if err == nil {
			err = process.Signal(signal)
		}
		if err != nil && !errors.Is(err, os.ErrProcessDone) {
			return fmt.Errorf("cannot stop %s: %w", node.Name, err)
		}
		for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
			if pid, err := n.pid(node); pid == 0 {
				return err
			}
		}
	}
	return fmt.Errorf("%s does not stop", node.Name)
}

// tail returns the last lines of a log, or those before the stack trace of a panic.
func tail(path string) string {
	const lines, window = 5, 64 << 10
	f, err := os.Open(path)
	if err != nil {
		return err.Error()
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err.Error()
	}
	data := make([]byte, min(info.Size(), window))
	f.ReadAt(data, info.Size()-int64(len(data)))
	data, _, _ = bytes.Cut(data, []byte("\ngoroutine "))
	all := strings.Split(strings.TrimSpace(string(data)), "\n")
	return "  " + strings.Join(all[max(0, len(all)-lines):], "\n  ")
}
