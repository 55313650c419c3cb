package embedded_test

import (
	"testing"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/statebased"
	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/embedded"
)

type stub = shim.ChaincodeStubInterface

// A program is chaincode that a test writes.
type program func(stub) ([]byte, error)

func (program) Init(stub) *peer.Response { return shim.Success(nil) }

func (p program) Invoke(s stub) *peer.Response {
	result, err := p(s)
	if err != nil {
		return shim.Error(err.Error())
	}
	return shim.Success(result)
}

func put(collection, key, value string) program {
	return func(s stub) ([]byte, error) { return nil, s.PutPrivateData(collection, key, []byte(value)) }
}

func get(collection, key string) program {
	return func(s stub) ([]byte, error) { return s.GetPrivateData(collection, key) }
}

// The endorsers of a program. A majority takes the oldest others, so org3 is in one only if it is named.
var (
	org1Alone   = network.Call{Org: "org1"}
	org3Alone   = network.Call{Org: "org3"}
	withoutOrg3 = network.Call{Org: "org1", Majority: true}
	withOrg3    = network.Call{Org: "org3", Majority: true}
)

// running returns the ledger on which every peer runs p in place of the contract.
func (b *bench) running(p program) *embedded.Ledger {
	id, err := b.home.Identity("admin@org2")
	require.NoError(b, err)
	ledger, err := embedded.Open(b.Context(), b.path(), id, embedded.Peers{Chaincode: func(string) (shim.Chaincode, error) { return p, nil }})
	require.NoError(b, err)
	return ledger
}

func (b *bench) commit(endorsers network.Call, p program) error {
	_, _, err := b.running(p).Submit(b.Context(), endorsers)
	return err
}

func (b *bench) query(endorsers network.Call, p program) string {
	result, err := b.running(p).Evaluate(b.Context(), endorsers)
	require.NoError(b, err)
	return string(result)
}

func TestOwnWritesAreNotRead(t *testing.T) {
	b := newBench(t)
	require.NoError(t, b.commit(withOrg3, put("", "k", "old")))
	assert.Equal(t, "old", b.query(org1Alone, func(s stub) ([]byte, error) {
		require.NoError(t, s.PutState("k", []byte("new")))
		return s.GetState("k")
	}))
	assert.Equal(t, "old", b.query(org1Alone, get("", "k")), "a query commits nothing")
}

func TestChangedReadsConflict(t *testing.T) {
	own := chaincode.Collection("org1")
	scan := func(s stub) ([]byte, error) { return nil, errOf(s.GetStateByRange("a", "c")) }
	hash := func(s stub) ([]byte, error) { return s.GetPrivateDataHash(own, "b") }
	for name, test := range map[string]struct {
		read, meanwhile program
		want            error
	}{
		"changed":          {get("", "a"), put("", "a", "2"), network.ErrConflict},
		"rewritten alike":  {get("", "a"), put("", "a", "1"), network.ErrConflict},
		"deleted":          {get("", "a"), put("", "a", ""), network.ErrConflict},
		"created":          {get("", "b"), put("", "b", "1"), network.ErrConflict},
		"private hash":     {hash, put(own, "b", "1"), network.ErrConflict},
		"phantom":          {scan, put("", "b", "1"), network.ErrConflict},
		"gone from range":  {scan, put("", "a", ""), network.ErrConflict},
		"outside of range": {scan, put("", "c", "1"), nil},
		"blind write":      {get("", "a"), put("", "out", "2"), nil},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			require.NoError(t, b.commit(withoutOrg3, put("", "a", "1")))
			commit, err := b.running(func(s stub) ([]byte, error) {
				require.NoError(t, errOf(test.read(s)))
				return put("", "out", "1")(s)
			}).Prepare(t.Context(), withoutOrg3)
			require.NoError(t, err)
			require.NoError(t, b.commit(withoutOrg3, test.meanwhile))
			require.ErrorIs(t, commit(), test.want)
			assert.Equal(t, test.want == nil, b.query(org1Alone, get("", "out")) == "1")
		})
	}
}

func TestImplicitCollection(t *testing.T) {
	b, collection := newBench(t), chaincode.Collection("org3")
	assert.ErrorIs(t, b.commit(withoutOrg3, put(collection, "k", "secret")), network.ErrEndorsement)
	require.NoError(t, b.commit(org3Alone, put(collection, "k", "secret")))

	assert.Equal(t, "secret", b.query(org3Alone, get(collection, "k")), "the collection does not look at the client, who is of org2")
	assert.ErrorContains(t, errOf(b.running(get(collection, "k")).Evaluate(t.Context(), org1Alone)), "not available")
	assert.Len(t, b.query(org1Alone, func(s stub) ([]byte, error) { return s.GetPrivateDataHash(collection, "k") }), 32)
	assert.ErrorContains(t, b.commit(withOrg3, put(chaincode.Collection("nobody"), "k", "v")), "not defined")
}

func TestEndorsementPolicies(t *testing.T) {
	b := newBench(t)
	assert.ErrorIs(t, b.commit(org3Alone, put("", "k", "1")), network.ErrEndorsement, "a new key needs a majority")
	assert.ErrorIs(t, b.commit(org3Alone, get("", "k")), network.ErrEndorsement, "and so does an empty transaction")

	policy, err := statebased.NewStateEP(nil)
	require.NoError(t, err)
	require.NoError(t, policy.AddOrgs(statebased.RoleTypePeer, "org3"))
	encoded, err := policy.Policy()
	require.NoError(t, err)
	require.NoError(t, b.commit(withoutOrg3, func(s stub) ([]byte, error) {
		require.NoError(t, s.PutState("k", []byte("1")))
		return nil, s.SetStateValidationParameter("k", encoded)
	}), "a policy does not govern the transaction that sets it")

	require.NoError(t, b.commit(org3Alone, put("", "k", "2")), "a key's policy replaces the majority")
	assert.ErrorIs(t, b.commit(withoutOrg3, put("", "k", "3")), network.ErrEndorsement, "and outlives a write")
	assert.ErrorIs(t, b.commit(withoutOrg3, func(s stub) ([]byte, error) { return nil, s.SetStateValidationParameter("k", nil) }), network.ErrEndorsement)
}

func TestEndorsersMustAgree(t *testing.T) {
	runs := byte(0)
	err := newBench(t).commit(withOrg3, func(s stub) ([]byte, error) {
		runs++
		return nil, s.PutState("k", []byte{runs})
	})
	assert.ErrorContains(t, err, "org3 and org1 got different results")
}

func TestPaginationForbidsWrites(t *testing.T) {
	err := newBench(t).commit(withOrg3, func(s stub) ([]byte, error) {
		_, _, err := s.GetStateByRangeWithPagination("a", "b", 1, "")
		require.NoError(t, err)
		return put("", "k", "1")(s)
	})
	assert.ErrorContains(t, err, "read-only")
}

func TestBothRoutersRefuseMalformedCalls(t *testing.T) {
	b := newBench(t)
	ledger := b.as("admin@org1").Ledger()
	for _, b.contract = range []func(chaincode.Peer) (shim.Chaincode, error){chaincode.New, chaincode.NewInProcess} {
		for _, call := range []network.Call{
			network.NewCall("org1", "Nothing"),
			network.NewCall("org1", "GetName"),
			network.NewCall("org1", "GetEvaluateTransactions"),
			network.NewCall("org1", "Policy", "org1", "latest"),
		} {
			assert.ErrorIs(t, errOf(ledger.Evaluate(t.Context(), call)), chaincode.ErrInvalid, call.Function)
		}
		assert.Error(t, errOf(ledger.Evaluate(t.Context(), network.NewCall("org1", "Policy", "org1"))))
	}
}
