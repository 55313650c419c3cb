package fabric

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc/codes"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/identity"
)

// brief is the patience of a test that must outwait it.
const brief = 250 * time.Millisecond

const (
	notEnough = "failed to collect enough transaction endorsements, see attached details for more info"
	refused   = `rpc error: code = Unavailable desc = connection error: desc = "transport: Error while dialing: dial tcp 127.0.0.1:7051: connect: connection refused"`
)

func contractSays(err error) string { return "chaincode response 500, " + chaincode.EncodeError(err) }

func TestCallsGoOnlyToThePinnedOrganisations(t *testing.T) {
	n := newTestNetwork(t)
	g := n.serve(t, nil)
	l := n.connect(t, 0, g)
	secret := map[string][]byte{"0": []byte("wrapped")}

	result, err := l.Evaluate(t.Context(), network.NewCall("org3", "Release", "grant", 4))
	require.NoError(t, err)
	assert.Equal(t, "result", string(result))

	result, commit, err := l.Submit(t.Context(), network.Call{Function: "Deposit", Org: "org2", Transient: secret})
	require.NoError(t, err)
	assert.Equal(t, "result", string(result))
	assert.Equal(t, network.Commit{TxID: g.ordered()[0], Block: committedIn}, commit)

	receipt, err := l.Endorse(t.Context(), network.NewCall("org3", "Anchors").WithMajority())
	require.NoError(t, err)
	assert.Equal(t, []network.Endorsement{{Endorser: []byte("org2")}, {Endorser: []byte("org3")}}, receipt.Endorsements)
	assert.Len(t, g.ordered(), 1, "a receipt is not submitted")

	assert.Equal(t, []proposal{
		{"sealbook", []string{"Release", "grant", "4"}, nil, []string{"org3"}},
		{"sealbook", []string{"Deposit"}, secret, []string{"org2"}},
		{"sealbook", []string{"Anchors"}, nil, []string{"org3", "org2"}},
	}, g.calls())
}

func TestMajorityIsMoreThanHalf(t *testing.T) {
	orgs := []string{"org1", "org2", "org3", "org4", "org5"}
	for size, want := range map[int]int{1: 1, 2: 2, 3: 2, 4: 3, 5: 3} {
		var m members
		m.update("org2", orgs[:size])
		assert.Len(t, m.majorityWith("org1"), want, "of %d", size)
	}
}

func TestMajorityGoesAroundAnOrganisationThatIsDown(t *testing.T) {
	for name, fault := range map[string]error{
		"just died":  failure(codes.Aborted, notEnough, "org1", refused),
		"known dead": failure(codes.Unavailable, saysNoEndorser+"org1"),
		"hangs":      failure(codes.DeadlineExceeded, "endorsement timeout expired while collecting endorsements"),
	} {
		t.Run(name, func(t *testing.T) {
			n := newTestNetwork(t)
			g := n.serve(t, func(g *fakeGateway) {
				g.onProposal = func(orgs []string) error {
					if slices.Contains(orgs, "org1") {
						return fault
					}
					return nil
				}
			})
			l := n.connect(t, 0, g)
			for range 2 {
				_, _, err := l.Submit(t.Context(), network.NewCall("org2", "Anchor").WithMajority())
				require.NoError(t, err)
			}
			calls := g.calls()
			require.Len(t, calls, 3, "the second transaction does not ask org1 again")
			assert.Equal(t, []string{"org2", "org3"}, calls[2].orgs)
		})
	}
}

func TestEndorsementErrors(t *testing.T) {
	for name, test := range map[string]struct {
		fault error
		is    error
		text  string
	}{
		"refusal": {
			failure(codes.Aborted, notEnough, "org2", contractSays(chaincode.ErrNotFound), "org1", contractSays(chaincode.ErrDenied)),
			chaincode.ErrDenied, "denied",
		},
		"helper lags": {
			failure(codes.Aborted, notEnough, "org2", contractSays(chaincode.ErrDenied)),
			network.ErrConflict, "org1 agrees but org2 says",
		},
		"results differ": {
			failure(codes.Aborted, notEnough, "org1", saysDisagreed+" (base64): 'AAAA' vs 'BBBB'"),
			network.ErrConflict, "results differ",
		},
		"owner died": {
			failure(codes.Aborted, notEnough, "org2", contractSays(chaincode.ErrDenied), "org1", refused),
			network.ErrUnreachable, "org1 is unreachable: dial tcp 127.0.0.1:7051: connect: connection refused",
		},
		"owner known dead": {
			failure(codes.Unavailable, saysNoEndorser+"org1"),
			network.ErrUnreachable, "org1 is unreachable: none of its peers is up",
		},
		"foreign identity": {
			failure(codes.Aborted, notEnough, "org1", "error validating proposal: access denied: channel [trade] creator org unknown"),
			ErrRejected, "the channel trade rejects the identity clerk@org2",
		},
		"other channel": {
			failure(codes.Unavailable, saysNoChannel+" [trade]: could not get last config for channel trade"),
			ErrNoChannel, "peer has not joined the channel trade",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			n := newTestNetwork(t)
			g := n.serve(t, func(g *fakeGateway) { g.onProposal = func([]string) error { return test.fault } })
			_, _, err := n.connect(t, brief, g).Submit(t.Context(), network.NewCall("org1", "Request").WithMajority())
			require.ErrorIs(t, err, test.is)
			assert.ErrorContains(t, err, test.text)
			assert.Equal(t, test.is == chaincode.ErrDenied, errors.Is(err, chaincode.ErrDenied), "only the owner's refusal counts as one")
			assert.Empty(t, g.ordered())
			for _, call := range g.calls() {
				assert.Equal(t, "org1", call.orgs[0], "nobody stands in for the owner")
			}
		})
	}
}

func TestValidationCodes(t *testing.T) {
	for code, want := range map[peer.TxValidationCode]error{
		peer.TxValidationCode_MVCC_READ_CONFLICT:         network.ErrConflict,
		peer.TxValidationCode_PHANTOM_READ_CONFLICT:      network.ErrConflict,
		peer.TxValidationCode_ENDORSEMENT_POLICY_FAILURE: network.ErrEndorsement,
		peer.TxValidationCode_BAD_RWSET:                  nil,
	} {
		n := newTestNetwork(t)
		g := n.serve(t, func(g *fakeGateway) {
			g.onStatus = func(context.Context, int) (peer.TxValidationCode, error) { return code, nil }
		})
		_, _, err := n.connect(t, 0, g).Submit(t.Context(), network.NewCall("org2", "Shred"))
		assert.ErrorContains(t, err, code.String())
		if want != nil {
			assert.ErrorIs(t, err, want)
		}
	}
}

func TestLosingARaceForAKeyIsAConflict(t *testing.T) {
	transaction := func(id, key string) []byte {
		return encoded(endorsed(&common.Header{ChannelHeader: encoded(&common.ChannelHeader{TxId: id})}, key))
	}
	for earlierKey, want := range map[string]error{"key": network.ErrConflict, "another key": network.ErrEndorsement} {
		n := newTestNetwork(t)
		g := n.serve(t, func(g *fakeGateway) {
			g.onStatus = func(context.Context, int) (peer.TxValidationCode, error) {
				data := [][]byte{transaction("earlier", earlierKey), transaction(g.ordered()[0], "key"), transaction("later", "key")}
				g.blocks = map[string]*common.Block{strconv.Itoa(committedIn): {Data: &common.BlockData{Data: data}}}
				return peer.TxValidationCode_ENDORSEMENT_POLICY_FAILURE, nil
			}
		})
		_, _, err := n.connect(t, 0, g).Submit(t.Context(), network.NewCall("org2", "Anchor"))
		assert.ErrorIs(t, err, want)
	}
}

func TestLostTransactionIsSentAgainWithTheSameID(t *testing.T) {
	t.Parallel()
	n := newTestNetwork(t)
	g := n.serve(t, func(g *fakeGateway) {
		g.onSubmit = func(count int) error {
			if count == 1 {
				return failure(codes.Unavailable, "no orderers could successfully process transaction")
			}
			return nil
		}
		// The orderer that took the second copy died with it.
		g.onStatus = func(ctx context.Context, count int) (peer.TxValidationCode, error) {
			if count == 1 {
				<-ctx.Done()
			}
			return peer.TxValidationCode_VALID, ctx.Err()
		}
	})
	_, commit, err := n.connect(t, brief, g).Submit(t.Context(), network.NewCall("org2", "Deposit"))
	require.NoError(t, err)
	assert.GreaterOrEqual(t, len(g.ordered()), 3)
	assert.Equal(t, []string{commit.TxID}, slices.Compact(g.ordered()))
}

func TestOrdererRefusalIsFinal(t *testing.T) {
	n := newTestNetwork(t)
	g := n.serve(t, func(g *fakeGateway) {
		g.onSubmit = func(int) error {
			return failure(codes.Aborted, "received unsuccessful response from orderer: status=BAD_REQUEST, info=message payload is too large")
		}
	})
	_, _, err := n.connect(t, 0, g).Submit(t.Context(), network.NewCall("org2", "Deposit"))
	assert.ErrorContains(t, err, "too large")
	assert.Len(t, g.ordered(), 1)
}

func TestFailoverInTheMiddleOfATransaction(t *testing.T) {
	n := newTestNetwork(t)
	first := n.serve(t, func(g *fakeGateway) {
		g.onStatus = func(ctx context.Context, _ int) (peer.TxValidationCode, error) {
			go g.server.Stop()
			<-ctx.Done()
			return 0, ctx.Err()
		}
	})
	second := n.serve(t, nil)
	l := n.connect(t, 0, first, second)

	_, commit, err := l.Submit(t.Context(), network.NewCall("org2", "Deposit"))
	require.NoError(t, err)
	assert.Equal(t, []string{commit.TxID}, first.ordered())
	assert.Empty(t, second.ordered(), "it is not sent twice")
	assert.Empty(t, second.calls(), "it is not endorsed twice")

	_, err = l.Evaluate(t.Context(), network.NewCall("org2", "Info"))
	require.NoError(t, err)
	assert.Len(t, second.calls(), 1)
}

func TestPeerUnderAnotherCAIsToldNothing(t *testing.T) {
	t.Parallel()
	n := newTestNetwork(t)
	g := n.serve(t, nil)
	other, err := identity.NewCA("org2")
	require.NoError(t, err)
	g.endpoint.Roots = other.TLSRoot()
	_, err = n.connect(t, brief, g).Evaluate(t.Context(), network.NewCall("org2", "Info"))
	assert.ErrorIs(t, err, network.ErrUnreachable)
	assert.ErrorContains(t, err, "unknown authority")
	assert.Empty(t, g.calls())
}

func TestCancellationEndsTheRetries(t *testing.T) {
	n := newTestNetwork(t)
	ctx, cancel := context.WithCancel(t.Context())
	g := n.serve(t, func(g *fakeGateway) {
		g.onProposal = func([]string) error {
			cancel()
			return failure(codes.FailedPrecondition, saysNoEvaluator)
		}
	})
	_, err := n.connect(t, time.Hour, g).Evaluate(ctx, network.NewCall("org1", "Release"))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestEventsGoOnFromAnotherPeer(t *testing.T) {
	t.Parallel()
	n := newTestNetwork(t)
	first := n.serve(t, func(g *fakeGateway) {
		g.onEvents = func(start uint64, send func(uint64, ...string)) error {
			send(start+1, "a", "b")
			return failure(codes.Unavailable, "the peer is stopping")
		}
	})
	second := n.serve(t, func(g *fakeGateway) {
		g.onEvents = func(start uint64, send func(uint64, ...string)) error {
			send(start, "c")
			return failure(codes.PermissionDenied, "the certificate has been revoked")
		}
	})
	var (
		commits []network.Commit
		last    error
	)
	for event, err := range n.connect(t, 0, first, second).Events(t.Context(), 3) {
		if last = err; err == nil {
			commits = append(commits, event.Commit)
		}
	}
	assert.Equal(t, []network.Commit{{TxID: "a", Block: 4}, {TxID: "b", Block: 4}, {TxID: "c", Block: 5}}, commits)
	assert.ErrorIs(t, last, ErrRejected)
}

func TestTrustSaysWhenEachOrganisationJoined(t *testing.T) {
	n := newTestNetwork(t)
	g := n.serve(t, func(g *fakeGateway) {
		g.config = configBlock(30, "org1", "org2", "org3", "org4")
		g.blocks = map[string]*common.Block{
			"29": plainBlock(29, 10),
			"10": configBlock(10, "org1", "org2", "org3"),
			"9":  plainBlock(9, 0),
			"0":  configBlock(0, "org1", "org2"),
		}
	})
	trust, err := n.connect(t, 0, g).Trust(t.Context())
	require.NoError(t, err)
	want := &network.Trust{Channel: "trade", Chaincode: "sealbook"}
	for i, org := range []string{"org1", "org2", "org3", "org4"} {
		want.Orgs = append(want.Orgs, network.TrustedOrg{
			Name: org, Roots: []string{"root of " + org}, Intermediates: []string{"intermediate of " + org},
			RevocationLists: []string{listInPEM, listInPEM}, PeerOU: "node", Since: []uint64{0, 0, 10, 30}[i],
		})
	}
	assert.Equal(t, want, trust)
}
