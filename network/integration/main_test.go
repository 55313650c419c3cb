package integration

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/network"
	"sealbook/network/home"
	"sealbook/network/identity"
	"sealbook/network/localnet"
)

// eventually bounds every wait. It is no claim about speed.
const (
	eventually = 90 * time.Second
	tick       = 50 * time.Millisecond
)

// shared is the network of the tests that leave it as they found it.
var shared *testNetwork

func TestMain(m *testing.M) {
	localnet.RunChild()
	runSubmitter()
	code := m.Run()
	if shared != nil {
		if err := errors.Join(shared.Down(context.Background()), os.RemoveAll(shared.Home().Root())); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

type testNetwork struct{ *localnet.Network }

func needFabric(t testing.TB) {
	if !localnet.Installed() {
		t.Skip("Fabric's peer and orderer are not on PATH")
	}
}

func sharedNetwork(t *testing.T) *testNetwork {
	needFabric(t)
	// For a line on each call and each pull, also from a node that a test restarts.
	t.Setenv("FABRIC_LOGGING_SPEC", "info:gossip.privdata=debug")
	if shared == nil {
		dir, err := os.MkdirTemp("", "sealbook-fabric-")
		require.NoError(t, err)
		shared = newNetwork(t, dir)
		require.NoError(t, shared.Up(t.Context(), localnet.Options{}))
	}
	return shared
}

// ownNetwork starts a network that ends with the test.
func ownNetwork(t testing.TB, options localnet.Options) *testNetwork {
	needFabric(t)
	n := newNetwork(t, t.TempDir())
	t.Cleanup(func() { assert.NoError(t, n.Down(context.Background())) })
	require.NoError(t, n.Up(t.Context(), options))
	return n
}

func newNetwork(t testing.TB, dir string) *testNetwork {
	h, err := home.Open(dir)
	require.NoError(t, err)
	n := &testNetwork{localnet.Of(h)}
	require.NoError(t, n.Home().Use(""))
	return n
}

func (n *testNetwork) client(t testing.TB, name string) *client.Client {
	c, err := client.New(t.Context(), client.Config{Home: n.Home().Root(), As: name})
	require.NoError(t, err)
	t.Cleanup(func() { c.Close() })
	return c
}

func (n *testNetwork) identity(t testing.TB, name string) *identity.Identity {
	id, err := n.Home().Identity(name)
	require.NoError(t, err)
	return id
}

func (n *testNetwork) contract(t testing.TB, name string) *network.Contract {
	contract, err := n.Home().Connect(t.Context(), n.identity(t, name))
	require.NoError(t, err)
	t.Cleanup(func() { contract.Close() })
	return contract
}

func (n *testNetwork) process(t testing.TB, name string) localnet.Process {
	processes, err := n.Processes()
	require.NoError(t, err)
	for _, p := range processes {
		if p.Name == name {
			return p
		}
	}
	require.FailNow(t, "no such node", name)
	return localnet.Process{}
}

// kill ends a node as a crash would.
func (n *testNetwork) kill(t testing.TB, name string) {
	pid := n.process(t, name).PID
	require.NotZero(t, pid, "%s is not running", name)
	process, err := os.FindProcess(pid)
	require.NoError(t, err)
	require.NoError(t, process.Kill())
	require.Eventually(t, func() bool { return n.process(t, name).PID == 0 }, eventually, tick)
}

func (n *testNetwork) restart(t testing.TB) {
	require.NoError(t, n.Up(context.Background(), localnet.Options{}))
}

func (n *testNetwork) log(t testing.TB, name string) string {
	return string(readFile(t, n.process(t, name).Log))
}

func readFile(t testing.TB, path ...string) []byte {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return data
}
