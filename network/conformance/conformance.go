// Package conformance is the one test suite that every ledger must pass: the
// contract's promises, seen through [network.Contract].
package conformance

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/home"
	"sealbook/network/identity"
)

// A Network is a ledger with the organisations org1, org2 and org3, which have
// the default policy. It may hold other documents.
type Network struct {
	// Home has the CAs and the wrapping keys of all three.
	Home *home.Home
	// Connect takes the place of Home.Connect, if it is set.
	Connect func(context.Context, *identity.Identity) (*network.Contract, error)
	// Stop takes down the peers of an organisation until the test ends. If it
	// is nil, the tests that need it are skipped.
	Stop func(t *testing.T, org string)
}

// The three organisations' usual parts.
const (
	ownerOrg    = "org1"
	partyOrg    = "org2"
	strangerOrg = "org3"
)

// Run runs the suite, one test at a time. Each asks for a network, and leaves
// its policies as it found them, so the factory may always return the same.
func Run(t *testing.T, factory func(*testing.T) Network) {
	for _, test := range []struct {
		name string
		run  func(*world)
	}{
		{"AnchorsAreReadByAnyMember", anchorsAreReadByAnyMember},
		{"DepositAndAnchorCanBeRepeated", depositAndAnchorCanBeRepeated},
		{"RacingSubmittersAnchorOnce", racingSubmittersAnchorOnce},
		{"DepositCannotBeSwapped", depositCannotBeSwapped},
		{"AbandonedDepositsAreSwept", abandonedDepositsAreSwept},
		{"OnlyTheOwnerAnchors", onlyTheOwnerAnchors},
		{"BadInputIsRefusedUnquoted", badInputIsRefusedUnquoted},
		{"NoSecretIsInAResponse", noSecretIsInAResponse},
		{"RolesGetTheirKeys", rolesGetTheirKeys},
		{"KeysNeedACommittedGrant", keysNeedACommittedGrant},
		{"GrantIsItsRequestersAlone", grantIsItsRequestersAlone},
		{"RevokedGrantReleasesNothing", revokedGrantReleasesNothing},
		{"PolicyGovernsEarlierGrants", policyGovernsEarlierGrants},
		{"AttributesCountWithinTheirOrg", attributesCountWithinTheirOrg},
		{"ErasedRecordIsReleasedToNoOne", erasedRecordIsReleasedToNoOne},
		{"TombstoneAloneStopsRelease", tombstoneAloneStopsRelease},
		{"ErasedDocumentStaysErased", erasedDocumentStaysErased},
		{"ConcurrentErasuresAllSucceed", concurrentErasuresAllSucceed},
		{"LogIsCompleteAndPaged", logIsCompleteAndPaged},
		{"EventsResumeFromACheckpoint", eventsResumeFromACheckpoint},
		{"ReceiptVerifiesOffline", receiptVerifiesOffline},
		{"OtherEndorsementsAreNoReceipt", otherEndorsementsAreNoReceipt},
		{"NothingIsGrantedWithoutTheOwner", nothingIsGrantedWithoutTheOwner},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := &world{T: t, Network: factory(t), ctx: t.Context()}
			w.owner, w.party, w.stranger = w.as("admin@"+ownerOrg), w.as("admin@"+partyOrg), w.as("admin@"+strangerOrg)
			test.run(w)
		})
	}
}

// A world is one test on one network.
type world struct {
	*testing.T
	Network
	ctx                    context.Context
	owner, party, stranger *network.Contract
}

// as connects as an identity, which it adds to the home if need be.
func (w *world) as(name string, attributes ...string) *network.Contract {
	id, err := w.Home.Identity(name)
	if errors.Is(err, home.ErrNoIdentity) {
		pairs := map[string]string{}
		for i := 0; i < len(attributes); i += 2 {
			pairs[attributes[i]] = attributes[i+1]
		}
		id, err = w.Home.AddIdentity(name, pairs)
	}
	require.NoError(w, err)
	return w.connect(id)
}

func (w *world) connect(id *identity.Identity) *network.Contract {
	connect := w.Connect
	if connect == nil {
		connect = w.Home.Connect
	}
	contract, err := connect(w.ctx, id)
	require.NoError(w, err)
	w.Cleanup(func() { contract.Close() })
	return contract
}

// settle waits until the peers of all three organisations have the owner's last commit.
func (w *world) settle() {
	page, err := w.owner.Log(w.ctx, chaincode.LogQuery{Limit: 1})
	require.NoError(w, err)
	for _, c := range []*network.Contract{w.party, w.stranger} {
		w.eventually(func() bool {
			seen, err := c.Log(w.ctx, chaincode.LogQuery{Limit: 1})
			return err == nil && len(seen.Entries) > 0 && seen.Entries[0].Block >= page.Entries[0].Block
		})
	}
}

// eventually waits for a peer that may lag. The bound is no claim about speed.
func (w *world) eventually(condition func() bool) {
	w.Helper()
	require.Eventually(w, condition, time.Minute, 10*time.Millisecond)
}
