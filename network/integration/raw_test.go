package integration

import (
	"context"
	"net"
	"path/filepath"
	"testing"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-config/configtx"
	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-gateway/pkg/hash"
	gatewayid "github.com/hyperledger/fabric-gateway/pkg/identity"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/orderer"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
	"sealbook/network/ccaas"
	"sealbook/network/fabric"
	"sealbook/network/localnet"
)

// This file reaches Fabric without the adapter, as any other application can.

// gateway connects the named identity to the first peer of org.
func (n *testNetwork) gateway(t testing.TB, name, org string) (*gateway.Gateway, *gateway.Network) {
	config, err := n.Home().FabricConfig(org)
	require.NoError(t, err)
	conn, err := config.Peers[0].Dial()
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	id := n.identity(t, name)
	gw, err := gateway.Connect(fabric.Signer{Identity: id},
		gateway.WithClientConnection(conn), gateway.WithHash(hash.NONE), gateway.WithSign(id.Sign))
	require.NoError(t, err)
	return gw, gw.GetNetwork(localnet.Channel)
}

func propose(t testing.TB, channel *gateway.Network, call network.Call, orgs ...string) *gateway.Proposal {
	proposal, err := channel.GetContract(localnet.Chaincode).NewProposal(call.Function,
		gateway.WithArguments(call.Args...), gateway.WithTransient(call.Transient), gateway.WithEndorsingOrganizations(orgs...))
	require.NoError(t, err)
	return proposal
}

// commit has a proposal endorsed and ordered, and returns the peers' verdict.
func commit(t testing.TB, proposal *gateway.Proposal) *gateway.Status {
	transaction, err := proposal.Endorse()
	require.NoError(t, err)
	pending, err := transaction.Submit()
	require.NoError(t, err)
	status, err := pending.StatusWithContext(t.Context())
	require.NoError(t, err)
	return status
}

func decode[M proto.Message](t testing.TB, data []byte, m M) M {
	require.NoError(t, proto.Unmarshal(data, m))
	return m
}

func encode(t testing.TB, m proto.Message) []byte {
	data, err := proto.Marshal(m)
	require.NoError(t, err)
	return data
}

func query[M proto.Message](t testing.TB, channel *gateway.Network, chaincode, function string, m M, args ...string) M {
	data, err := channel.GetContract(chaincode).EvaluateTransaction(function, append([]string{localnet.Channel}, args...)...)
	require.NoError(t, err)
	return decode(t, data, m)
}

func height(t testing.TB, channel *gateway.Network) uint64 {
	return query(t, channel, "qscc", "GetChainInfo", new(common.BlockchainInfo)).GetHeight()
}

// take reads count values from a stream.
func take[T any](t testing.TB, count uint64, open func(context.Context) (<-chan T, error)) (values []T) {
	ctx, cancel := context.WithTimeout(t.Context(), eventually)
	defer cancel()
	stream, err := open(ctx)
	require.NoError(t, err)
	for value := range stream {
		if values = append(values, value); uint64(len(values)) == count {
			break
		}
	}
	return values
}

// verdicts counts the transactions from a block on, by validation code.
func verdicts(t testing.TB, channel *gateway.Network, from uint64) map[peer.TxValidationCode]int {
	counts := map[peer.TxValidationCode]int{}
	for _, block := range take(t, height(t, channel)-from, func(ctx context.Context) (<-chan *peer.FilteredBlock, error) {
		return channel.FilteredBlockEvents(ctx, gateway.WithStartBlock(from))
	}) {
		for _, transaction := range block.GetFilteredTransactions() {
			counts[transaction.GetTxValidationCode()]++
		}
	}
	return counts
}

// privateBlocks streams a peer's whole ledger with its private data, if it lets the caller.
func privateBlocks(t testing.TB, channel *gateway.Network) []*peer.BlockAndPrivateData {
	return take(t, height(t, channel), func(ctx context.Context) (<-chan *peer.BlockAndPrivateData, error) {
		return channel.BlockAndPrivateDataEvents(ctx, gateway.WithStartBlock(0))
	})
}

// openBlockEvents gives the channel Fabric's default for event/Block, as someone else's may have.
func (n *testNetwork) openBlockEvents(t *testing.T) {
	_, channel := n.gateway(t, "admin@org1", "org1")
	update := configtx.New(query(t, channel, "cscc", "GetChannelConfig", new(common.Config)))
	require.NoError(t, update.Application().SetACLs(map[string]string{"event/Block": fabric.DefaultBlockReaders}))
	change, err := update.ComputeMarshaledUpdate(localnet.Channel)
	require.NoError(t, err)
	var (
		signer     configtx.SigningIdentity
		signatures []*common.ConfigSignature
	)
	for _, org := range localnet.Orgs {
		id := n.identity(t, "admin@"+org)
		key, err := gatewayid.PrivateKeyFromPEM(id.PrivateKey())
		require.NoError(t, err)
		signer = configtx.SigningIdentity{Certificate: id.X509(), PrivateKey: key, MSPID: org}
		signature, err := signer.CreateConfigSignature(change)
		require.NoError(t, err)
		signatures = append(signatures, signature)
	}
	envelope, err := configtx.NewEnvelope(change, signatures...)
	require.NoError(t, err)
	require.NoError(t, signer.SignEnvelope(envelope))

	conn, err := fabric.Endpoint{Address: n.process(t, "orderer0").Address(), Roots: readFile(t, n.NodeDir("orderer0"), "tls/ca.crt")}.Dial()
	require.NoError(t, err)
	defer conn.Close()
	before := height(t, channel)
	stream, err := orderer.NewAtomicBroadcastClient(conn).Broadcast(t.Context())
	require.NoError(t, err)
	require.NoError(t, stream.Send(envelope))
	answer, err := stream.Recv()
	require.NoError(t, err)
	require.Equal(t, common.Status_SUCCESS, answer.GetStatus(), answer.GetInfo())
	for _, org := range localnet.Orgs {
		_, channel := n.gateway(t, "admin@"+org, org)
		require.Eventually(t, func() bool { return height(t, channel) > before }, eventually, tick)
	}
}

// A function is a chaincode of one function.
type function func(stub shim.ChaincodeStubInterface, args []string) ([]byte, error)

func (function) Init(shim.ChaincodeStubInterface) *peer.Response { return shim.Success(nil) }

func (f function) Invoke(stub shim.ChaincodeStubInterface) *peer.Response {
	_, args := stub.GetFunctionAndParameters()
	result, err := f(stub, args)
	if err != nil {
		return shim.Error(err.Error())
	}
	return shim.Success(result)
}

// deploy puts another chaincode on the channel. This process serves it until it ends.
func (n *testNetwork) deploy(t testing.TB, name string, code function, collections *peer.CollectionConfigPackage) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	address, dir := listener.Addr().String(), filepath.Join(t.TempDir(), name)
	require.NoError(t, listener.Close())
	_, err = ccaas.WritePackage(dir, address)
	require.NoError(t, err)
	go ccaas.Serve(address, filepath.Join(dir, ccaas.ServerDir), code)
	ctx, cancel := context.WithTimeout(t.Context(), eventually)
	defer cancel()
	require.NoError(t, n.Install(ctx, name, collections, func(string) string { return dir }))
}

// ledger connects the adapter to another chaincode.
func (n *testNetwork) ledger(t testing.TB, name, chaincode string) *fabric.Ledger {
	id := n.identity(t, name)
	config, err := n.Home().FabricConfig(id.Org())
	require.NoError(t, err)
	config.Chaincode = chaincode
	ledger, err := fabric.Connect(config, id)
	require.NoError(t, err)
	t.Cleanup(func() { ledger.Close() })
	return ledger
}
