package conformance

import (
	"errors"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"sealbook/chaincode"
	"sealbook/internal/entity"
	"sealbook/network"
	"sealbook/network/identity"
)

func rolesGetTheirKeys(w *world) {
	for role, types := range map[string][]string{"buyer": Types(), "carrier": {entity.Address}, "bank": {entity.Money}} {
		d := w.submitted(2, 2, role)
		reader := w.reader(w.party, d)
		assert.Equal(w, types, reader.Grant.Types, role)
		keys := w.release(reader, 1)
		assert.Equal(w, types, keys.Types, role)
		assert.Equal(w, d.Keys(4, types...), keys.Record(4), role)
		assert.Nil(w, keys.Record(2), "a record of another batch")
		assert.ErrorIs(w, errOf(d.Request(w.ctx, w.stranger)), chaincode.ErrDenied)
	}
}

func keysNeedACommittedGrant(w *world) {
	d := w.submitted(1, 2, "buyer")
	release := func(org, grantID string) error {
		return errOf(w.party.Ledger().Evaluate(w.ctx, network.NewCall(org, "Release", grantID, 0)))
	}
	request := network.NewCall(ownerOrg, "Request", d.request(w.readerKey()))
	w.settle()
	var header common.ChannelHeader
	require.NoError(w, proto.Unmarshal(w.endorse(w.party, request.WithMajority()).ChannelHeader, &header))
	assert.ErrorIs(w, release(ownerOrg, header.GetTxId()), chaincode.ErrNotFound, "endorsed but never submitted")
	assert.ErrorIs(w, w.submitErr(w.party, request), network.ErrEndorsement, "ordered but invalid")
	assert.Empty(w, w.log(chaincode.LogQuery{Document: d.ID, Kind: chaincode.KindGrant}))

	reader := w.reader(w.party, d)
	w.release(reader, 0)
	assert.ErrorIs(w, release(partyOrg, reader.Grant.ID), chaincode.ErrWrongPeer)
	entries := w.log(chaincode.LogQuery{Document: d.ID, Kind: chaincode.KindGrant})
	require.Len(w, entries, 1)
	assert.Equal(w, reader.Grant.ID, entries[0].Grant)
	assert.Equal(w, "admin@org2", entries[0].Reader)
	assert.Equal(w, "customs 报关", entries[0].Purpose)
	assert.Equal(w, Types(), entries[0].Types)
}

func grantIsItsRequestersAlone(w *world) {
	d := w.submitted(1, 2, "buyer")
	reader := w.reader(w.as("ann@org2"), d)
	w.release(reader, 0)
	ca, err := w.Home.CA(partyOrg)
	require.NoError(w, err)
	namesake, err := ca.Issue("ann", identity.Admin, nil)
	require.NoError(w, err)
	for name, other := range map[string]*network.Contract{
		"a colleague": w.as("ben@org2"), "a namesake": w.connect(namesake), "a namesake elsewhere": w.as("ann@org3"), "the owner": w.owner,
	} {
		assert.ErrorIs(w, errOf(other.Release(w.ctx, reader.Grant, 0, reader.Key)), chaincode.ErrDenied, name)
	}
	assert.Error(w, errOf(reader.Contract.Release(w.ctx, reader.Grant, 0, w.readerKey())), "another key opens the answer")
}

func revokedGrantReleasesNothing(w *world) {
	d := w.submitted(1, 2, "buyer")
	first, second := w.reader(w.party, d), w.reader(w.party, d)
	w.release(second, 0)
	w.settle()
	assert.ErrorIs(w, w.stranger.Revoke(w.ctx, first.Grant.ID), chaincode.ErrDenied)
	assert.ErrorIs(w, w.as("ben@org2").Revoke(w.ctx, first.Grant.ID), chaincode.ErrDenied)
	for range 2 {
		require.NoError(w, w.owner.Revoke(w.ctx, first.Grant.ID))
	}
	assert.ErrorIs(w, errOf(first.Release(w.ctx, 0)), chaincode.ErrDenied)
	assert.Len(w, w.log(chaincode.LogQuery{Document: d.ID, Kind: chaincode.KindRevoke}), 1)

	w.release(second, 0)
	require.NoError(w, w.party.Revoke(w.ctx, second.Grant.ID), "a reader may give a grant back")
	w.eventually(func() bool { return errors.Is(errOf(second.Release(w.ctx, 0)), chaincode.ErrDenied) })
}

func policyGovernsEarlierGrants(w *world) {
	const noMoney = `forbid (principal in Org::"org2", action, resource == Type::"MONEY");`
	d := w.submitted(1, 2, "buyer")
	reader := w.reader(w.party, d)
	before, err := w.owner.Policy(w.ctx, ownerOrg)
	require.NoError(w, err)
	assert.ErrorIs(w, errOf(w.as("clerk@org1").SetPolicy(w.ctx, noMoney)), chaincode.ErrDenied, "not an admin")

	narrower := w.setPolicy(chaincode.DefaultPolicy + noMoney)
	assert.Equal(w, before.Version+1, narrower.Version)
	assert.Equal(w, narrower, w.setPolicy(narrower.Text), "the same text is no new version")
	rest := []string{entity.Address, entity.Credential, entity.Body}
	assert.Equal(w, d.Keys(1, rest...), w.release(reader, 0).Record(1))
	assert.Equal(w, []string{entity.Money}, w.release(reader, 0).Withdrawn)
	narrowReader := w.reader(w.party, d)

	// Cedar alone would skip this rule and permit.
	w.setPolicy(chaincode.DefaultPolicy + `forbid (principal, action, resource) when { principal.noSuchAttribute };`)
	assert.ErrorIs(w, errOf(reader.Release(w.ctx, 0)), chaincode.ErrDenied)
	assert.ErrorIs(w, errOf(d.Request(w.ctx, w.party)), chaincode.ErrDenied)

	w.setPolicy(chaincode.DefaultPolicy)
	assert.Equal(w, rest, w.release(narrowReader, 0).Types, "a grant never grows past what the log says")
	past, err := w.owner.PolicyVersion(w.ctx, ownerOrg, narrowReader.Grant.PolicyVersion)
	require.NoError(w, err)
	assert.Equal(w, narrower, past)
	others, err := w.owner.Policy(w.ctx, partyOrg)
	require.NoError(w, err)
	assert.Equal(w, chaincode.DefaultPolicy, others.Text)
}

func attributesCountWithinTheirOrg(w *world) {
	d := w.submitted(1, 1, "unlisted")
	minted := w.as("minted@org3", "role", "auditor", "org2:role", "auditor")
	assert.ErrorIs(w, errOf(d.Request(w.ctx, minted)), chaincode.ErrDenied)

	w.setPolicy(`permit (principal, action, resource) when { principal.hasTag("org2:role") && principal.getTag("org2:role") == "auditor" };`)
	assert.Equal(w, Types(), w.reader(w.as("audit@org2", "role", "auditor"), d).Grant.Types)
	assert.ErrorIs(w, errOf(d.Request(w.ctx, w.party)), chaincode.ErrDenied)
	assert.ErrorIs(w, errOf(d.Request(w.ctx, minted)), chaincode.ErrDenied)
}

// nothingIsGrantedWithoutTheOwner has the two other organisations, a majority, endorse a grant.
func nothingIsGrantedWithoutTheOwner(w *world) {
	if w.Stop == nil {
		w.Skip("this network cannot stop a peer")
	}
	d := w.submitted(1, 1, "buyer")
	w.settle()
	w.Stop(w.T, ownerOrg)

	_, err := d.Request(w.ctx, w.party)
	require.ErrorIs(w, err, network.ErrUnreachable)
	assert.ErrorContains(w, err, ownerOrg)
	bypass := network.NewCall(partyOrg, "Request", d.request(w.readerKey())).WithMajority()
	assert.ErrorIs(w, w.submitErr(w.party, bypass), network.ErrEndorsement)
	assert.NoError(w, errOf(w.stranger.Status(w.ctx, d.ID, 0, 1)), "verifying does not need the owner")
}
