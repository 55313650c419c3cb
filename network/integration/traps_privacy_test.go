package integration

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	lifecycle "github.com/hyperledger/fabric-admin-sdk/pkg/chaincode"
	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
)

// The tests named TestTrap each pin one behaviour of Fabric that the design
// answers. docs/fabric.md lists them.

func TestTrapBlockEventsCarryPrivateData(t *testing.T) {
	n := sharedNetwork(t)
	submitTable(t, n.client(t, "admin@org1"), 1)
	// TestNothingLeaks opens this stream, and shows what it then carries.
	for _, name := range []string{"admin@org1", "admin@org2"} {
		_, channel := n.gateway(t, name, "org1")
		assert.Empty(t, privateBlocks(t, channel), "%s streams private data", name)

		assert.NotZero(t, verdicts(t, channel, 1)[peer.TxValidationCode_VALID], "filtered blocks and qscc still work")
		assert.Len(t, take(t, 1, func(ctx context.Context) (<-chan *gateway.ChaincodeEvent, error) {
			return channel.ChaincodeEvents(ctx, "sealbook", gateway.WithStartBlock(0))
		}), 1)
	}
}

func TestTrapImplicitCollectionsCheckNobody(t *testing.T) {
	n := sharedNetwork(t)
	owner, other := n.contract(t, "admin@org1"), n.contract(t, "admin@org2")

	b := n.newBatch(t, "org1")
	_, _, err := other.Ledger().Submit(t.Context(), network.DepositCall("org1", b.Deposits))
	assert.ErrorIs(t, err, chaincode.ErrDenied, "a stranger writes to the owner's collection")
	_, _, err = owner.Ledger().Submit(t.Context(), network.DepositCall("org2", b.Deposits))
	assert.ErrorIs(t, err, chaincode.ErrWrongPeer, "another organisation endorses a deposit")

	b.commit(t, owner)
	request, _ := b.request(t)
	grant, err := other.Request(t.Context(), request)
	require.NoError(t, err)
	_, err = other.Ledger().Evaluate(t.Context(), network.NewCall("org2", "Release", grant.ID, 0))
	assert.ErrorIs(t, err, chaincode.ErrWrongPeer)

	for node, want := range map[string]bool{"peer0.org1": true, "peer0.org2": false, "peer0.org3": false, "orderer0": false} {
		assert.Equal(t, want, holds(contents(t, n.NodeDir(node)), b.Deposits[0].Wrapped), "the deposit in the files of %s", node)
	}
}

func TestTrapMemberOnlyReadRefusesOutsideReaders(t *testing.T) {
	n := sharedNetwork(t)
	members, err := lifecycle.NewApplicationPolicy("OR('org1.member')", "")
	require.NoError(t, err)
	explicit := &peer.StaticCollectionConfig{
		Name: "explicit", MaximumPeerCount: 1, MemberOnlyRead: true,
		MemberOrgsPolicy: &peer.CollectionPolicyConfig{Payload: &peer.CollectionPolicyConfig_SignaturePolicy{SignaturePolicy: members.GetSignaturePolicy()}},
	}
	read := func(stub shim.ChaincodeStubInterface, args []string) ([]byte, error) {
		return stub.GetPrivateData(args[0], "key")
	}
	name := unique("reader")
	n.deploy(t, name, read, &peer.CollectionConfigPackage{Config: []*peer.CollectionConfig{
		{Payload: &peer.CollectionConfig_StaticCollectionConfig{StaticCollectionConfig: explicit}},
	}})

	outsider := n.ledger(t, "admin@org2", name)
	_, err = outsider.Evaluate(t.Context(), network.NewCall("org1", "Read", "explicit"))
	assert.ErrorContains(t, err, "does not have read access")
	_, err = outsider.Evaluate(t.Context(), network.NewCall("org1", "Read", chaincode.Collection("org1")))
	assert.NoError(t, err)

	submitTable(t, n.client(t, "admin@org1"), 3).requireOpens(t, n.client(t, "admin@org2"))
}

func TestTrapPurgedDataStaysInTheFiles(t *testing.T) {
	n := sharedNetwork(t)
	owner := n.contract(t, "admin@org1")
	b := n.newBatch(t, "org1").commit(t, owner)
	require.NoError(t, owner.Erase(t.Context(), b.Batch(0), nil))

	seeds := b.Seeds[0]
	files := contents(t, n.NodeDir("peer0.org1"))
	assert.True(t, holds(files, b.Deposits[0].Wrapped), "the purged deposit")
	assert.False(t, holds(files, seeds.Seeds), "its seeds, unwrapped")

	// The contract takes no others.
	bare := n.newBatch(t, "org1")
	bare.Deposits[0].Wrapped = seeds.Seeds
	assert.ErrorIs(t, owner.Deposit(t.Context(), bare.Deposits), chaincode.ErrInvalid)
}

func TestTrapAnyCACanMintARole(t *testing.T) {
	n := sharedNetwork(t)
	id, err := n.Home().AddIdentity(unique("auditor")+"@org3", map[string]string{"role": "auditor"})
	require.NoError(t, err)
	d, claimant := submitTable(t, n.client(t, "admin@org1"), 1), n.client(t, id.Name())

	_, err = d.open(t.Context(), claimant)
	assert.ErrorIs(t, err, chaincode.ErrDenied)
	_, err = claimant.Verify(t.Context(), d.reader(t))
	assert.NoError(t, err, "the channel accepts the identity itself")
}

func TestTrapSampleConfigurationListensEverywhere(t *testing.T) {
	n := sharedNetwork(t)
	if runtime.GOOS != "linux" {
		t.Skip("the sockets are read from /proc")
	}
	processes, err := n.Processes()
	require.NoError(t, err)
	for _, p := range processes {
		hosts := listeningHosts(t, p.PID)
		assert.NotEmpty(t, hosts, p.Name)
		for _, host := range hosts {
			assert.Equal(t, "0100007F", host, "%s listens beyond 127.0.0.1", p.Name)
		}
		assert.NotContains(t, strings.ToLower(n.log(t, p.Name)), "docker.sock")
	}
}

// listeningHosts returns the addresses at which a process listens, in the kernel's hex.
func listeningHosts(t *testing.T, pid int) (hosts []string) {
	const localAddress, state, inode, listening = 1, 3, 9, "0A"
	links, err := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
	require.NoError(t, err)
	held := map[string]bool{}
	for _, link := range links {
		target, _ := os.Readlink(link)
		held[target] = true
	}
	tables, err := filepath.Glob(fmt.Sprintf("/proc/%d/net/tcp*", pid))
	require.NoError(t, err)
	for _, table := range tables {
		for line := range strings.Lines(string(readFile(t, table))) {
			if fields := strings.Fields(line); fields[state] == listening && held["socket:["+fields[inode]+"]"] {
				host, _, _ := net.SplitHostPort(fields[localAddress])
				hosts = append(hosts, host)
			}
		}
	}
	return hosts
}
