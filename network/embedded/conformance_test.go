package embedded_test

import (
	"context"
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/conformance"
	"sealbook/network/embedded"
	"sealbook/network/home"
	"sealbook/network/identity"
)

// A bench is a home with three organisations, whose peers a test can stop, replace or give another time.
type bench struct {
	testing.TB
	home    *home.Home
	stopped string
	rogues  map[string]shim.Chaincode
	skew    time.Duration
	// contract makes each peer's copy of the contract.
	contract func(chaincode.Peer) (shim.Chaincode, error)
}

func newBench(t testing.TB) *bench {
	h, err := home.Open(t.TempDir())
	require.NoError(t, err)
	for _, org := range []string{"org2", "org3"} {
		_, err := h.EnsureOrg(org)
		require.NoError(t, err)
	}
	return &bench{TB: t, home: h, rogues: map[string]shim.Chaincode{}, contract: chaincode.NewInProcess}
}

func (b *bench) path(name ...string) string {
	return filepath.Join(b.home.Dir(), "store", filepath.Join(name...))
}

func (b *bench) chaincode(org string) (shim.Chaincode, error) {
	if org == b.stopped {
		return nil, fmt.Errorf("the peer of %s is %w", org, network.ErrUnreachable)
	}
	if rogue := b.rogues[org]; rogue != nil {
		return rogue, nil
	}
	return b.contract(chaincode.Peer{
		Org:     org,
		Keyring: func() (*chaincode.Keyring, error) { return b.home.Keyring(org) },
		Now:     func() time.Time { return time.Now().Add(b.skew) },
	})
}

func (b *bench) connect(ctx context.Context, id *identity.Identity) (*network.Contract, error) {
	ledger, err := embedded.Open(ctx, b.path(), id, embedded.Peers{Chaincode: b.chaincode, CA: b.home.CA})
	if err != nil {
		return nil, err
	}
	return network.NewContract(ledger, id.Org()), nil
}

func (b *bench) as(name string) *network.Contract {
	id, err := b.home.Identity(name)
	require.NoError(b, err)
	contract, err := b.connect(b.Context(), id)
	require.NoError(b, err)
	return contract
}

// draft makes a document of owner in which org2 is the buyer.
func (b *bench) draft(owner string, batches, records int) *conformance.Document {
	keyring, err := b.home.Keyring(owner)
	require.NoError(b, err)
	d, err := conformance.NewDocument(owner, keyring, batches, records, chaincode.Party{Org: "org2", Role: "buyer"})
	require.NoError(b, err)
	return d
}

func (b *bench) submitted(owner string, batches, records int) *conformance.Document {
	d := b.draft(owner, batches, records)
	_, err := d.Submit(b.Context(), b.as("admin@"+owner))
	require.NoError(b, err)
	return d
}

func (b *bench) reader(name string, d *conformance.Document) *conformance.Reader {
	reader, err := d.Request(b.Context(), b.as(name))
	require.NoError(b, err)
	return reader
}

// requireReadable checks that the buyer gets the right keys for the first record.
func (b *bench) requireReadable(d *conformance.Document) {
	b.Helper()
	keys, err := b.reader("admin@org2", d).Release(b.Context(), 0)
	require.NoError(b, err)
	require.Equal(b, d.Keys(1, conformance.Types()...), keys.Record(1))
}

func errOf[T any](_ T, err error) error { return err }

func TestConformance(t *testing.T) { newBench(t).conform(t) }

// The owner's peer routes as a chaincode server does, and every call that a majority endorses must come out the same.
func TestConformanceWithMixedRouters(t *testing.T) {
	b := newBench(t)
	b.contract = func(p chaincode.Peer) (shim.Chaincode, error) {
		if p.Org == "org1" {
			return chaincode.New(p)
		}
		return chaincode.NewInProcess(p)
	}
	b.conform(t)
}

func (b *bench) conform(t *testing.T) {
	conformance.Run(t, func(*testing.T) conformance.Network {
		return conformance.Network{Home: b.home, Connect: b.connect, Stop: func(t *testing.T, org string) {
			b.stopped = org
			t.Cleanup(func() { b.stopped = "" })
		}}
	})
}
