//go:build unix

package localnet

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/network/home"
)

// These tests need no Fabric. Those that do are in network/integration.

func TestMain(m *testing.M) {
	RunChild()
	os.Exit(m.Run())
}

func newNetwork(t *testing.T) *Network {
	h, err := home.Open(t.TempDir())
	require.NoError(t, err)
	n := Of(h)
	t.Cleanup(func() { assert.NoError(t, n.Down(context.Background())) })
	return n
}

// fakeFabric puts shell scripts on PATH as Fabric's programs, and returns a
// function that gives the ids of the processes that have run them.
func fakeFabric(t *testing.T, peer, orderer string) (pids func() []int) {
	dir := t.TempDir()
	record := filepath.Join(dir, "pids")
	for name, script := range map[string]string{"peer": peer, "orderer": orderer} {
		text := "#!/bin/sh\necho $$ >> '" + record + "'\n" + script + "\n"
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o700))
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() (pids []int) {
		data, _ := os.ReadFile(record)
		for field := range strings.FieldsSeq(string(data)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
		return pids
	}
}

func requireGone(t *testing.T, pids []int) {
	require.NotEmpty(t, pids)
	for _, pid := range pids {
		require.Eventually(t, func() bool { return syscall.Kill(pid, 0) != nil }, time.Minute, pollInterval)
	}
}

func TestWithoutFabric(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	n := newNetwork(t)
	err := n.Up(t.Context(), Options{})
	assert.ErrorIs(t, err, ErrNoFabric)
	assert.ErrorContains(t, err, "install-fabric.sh")
	assert.NoDirExists(t, n.home.Dir())
}

func TestFailedStartLeavesNothing(t *testing.T) {
	pids := fakeFabric(t, "exec sleep 600", `sleep 0.3; echo "no space left; $ORDERER_GENERAL_LISTENADDRESS"; exit 1`)
	t.Setenv("ORDERER_GENERAL_LISTENADDRESS", "inherited")
	n := newNetwork(t)
	err := n.Up(t.Context(), Options{})
	assert.ErrorContains(t, err, "orderer0 has stopped")
	assert.ErrorContains(t, err, "no space left")
	assert.NotContains(t, err.Error(), "inherited")
	requireGone(t, pids())
	assert.NoDirExists(t, n.dir)
}

func TestInterruptedRestartStopsItsNodesAndKeepsTheData(t *testing.T) {
	pids := fakeFabric(t, "exec sleep 600", "exec sleep 600")
	n := newNetwork(t)
	_, err := n.create(Options{Orderers: 3, Peers: 2})
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- n.Up(ctx, Options{}) }()
	require.Eventually(t, func() bool { return len(pids()) == 9 }, time.Minute, pollInterval)
	cancel()
	require.ErrorIs(t, <-result, context.Canceled)

	requireGone(t, pids())
	processes, err := n.Processes()
	require.NoError(t, err)
	assert.Len(t, processes, 12)
	for _, p := range processes {
		assert.Zero(t, p.PID, p.Name)
	}
	assert.ErrorIs(t, n.Up(t.Context(), Options{Peers: 1}), ErrOptions)
}

func TestTakenPortsAreNamedBeforeAnyNodeStarts(t *testing.T) {
	pids := fakeFabric(t, "exec sleep 600", "exec sleep 600")
	n := newNetwork(t)
	p, err := n.create(Options{})
	require.NoError(t, err)
	taken := map[string]int{"orderer0": p.Nodes[0].AdminPort, "peer0.org3": p.Nodes[len(p.Nodes)-1].Port}
	for _, port := range taken {
		listener, err := net.Listen("tcp", address(port))
		require.NoError(t, err)
		defer listener.Close()
	}
	err = n.Up(t.Context(), Options{})
	for name, port := range taken {
		assert.ErrorContains(t, err, name+" needs port "+strconv.Itoa(port))
	}
	assert.ErrorContains(t, err, "Stop that program")
	assert.Empty(t, pids())
	assert.DirExists(t, n.dir)
}

func TestDownSparesAProcessThatHasANodesOldID(t *testing.T) {
	n := newNetwork(t)
	_, err := n.create(Options{})
	require.NoError(t, err)
	// As after a reboot. If Down believed the file, it would end this test.
	require.NoError(t, os.WriteFile(filepath.Join(n.NodeDir("orderer0"), pidFile), []byte(strconv.Itoa(os.Getpid())), 0o600))
	assert.NoError(t, n.Down(t.Context()))
}
