package conformance

import (
	"context"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/chaincode"
	"sealbook/network"
)

func logIsCompleteAndPaged(w *world) {
	d, other := w.submitted(1, 2, "buyer"), w.submitted(1, 2, "buyer")
	ann := w.reader(w.as("ann@org2"), d)
	w.reader(w.party, d)
	w.reader(w.party, other)
	w.reader(w.owner, d)
	require.NoError(w, w.owner.Revoke(w.ctx, ann.Grant.ID))
	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(0), []int{1}))
	assert.Error(w, errOf(d.Request(w.ctx, w.stranger)))

	var paged []chaincode.Entry
	for query := (chaincode.LogQuery{Document: d.ID, Limit: 2}); ; {
		page, err := w.owner.Log(w.ctx, query)
		require.NoError(w, err)
		require.Len(w, page.Entries, 2)
		paged = append(paged, page.Entries...)
		if query.Cursor = page.Next; page.Next == "" {
			break
		}
	}
	assert.Equal(w, []string{
		"erase ", "revoke ann@org2", "grant admin@org1", "grant admin@org2", "grant ann@org2", "anchor ",
	}, describe(paged))
	for i := range paged[1:] {
		assert.Greater(w, paged[i].Block, paged[i+1].Block)
	}
	for want, query := range map[*[]string]chaincode.LogQuery{
		{"revoke ann@org2", "grant admin@org2", "grant ann@org2"}:  {Document: d.ID, Reader: partyOrg},
		{"revoke ann@org2", "grant ann@org2"}:                      {Reader: "ann@org2", Limit: 2},
		{"grant admin@org2", "grant admin@org2", "grant ann@org2"}: {Owner: ownerOrg, Reader: partyOrg, Kind: chaincode.KindGrant, Limit: 3},
		{"erase ", "revoke ann@org2"}:                              {Limit: 2},
		{"grant admin@org2", "anchor "}:                            {Document: other.ID},
	} {
		assert.Equal(w, *want, describe(w.log(query)), "%+v", query)
	}
	assert.Empty(w, w.log(chaincode.LogQuery{Document: d.ID, Reader: strangerOrg}), "a refusal is not logged")
}

func describe(entries []chaincode.Entry) (lines []string) {
	for _, e := range entries {
		lines = append(lines, e.Kind+" "+e.Reader)
	}
	return lines
}

func eventsResumeFromACheckpoint(w *world) {
	a, b := w.draft(1, 2, "buyer"), w.draft(1, 2, "buyer")
	require.NoError(w, w.owner.Deposit(w.ctx, slices.Concat(a.Deposits, b.Deposits)))
	commit, err := w.owner.Anchor(w.ctx, slices.Concat(a.Batches, b.Batches))
	require.NoError(w, err)

	// The grant and the erasure come while the stream is open.
	var events []network.Event
	for event, err := range w.stranger.Events(w.ctx, network.Checkpoint{Block: commit.Block}) {
		require.NoError(w, err)
		if events = append(events, event); len(events) == 1 {
			w.reader(w.party, a)
			require.NoError(w, w.owner.Erase(w.ctx, b.Batch(0), nil))
		}
		if event.Kind == chaincode.KindErase {
			break
		}
	}
	require.Len(w, events, 4)
	assert.Equal(w, w.log(chaincode.LogQuery{Document: a.ID}), []chaincode.Entry{events[2].Entry, events[0].Entry})
	assert.Equal(w, w.log(chaincode.LogQuery{Document: b.ID}), []chaincode.Entry{events[3].Entry, events[1].Entry})

	for i, seen := range events[:3] {
		for event, err := range w.stranger.Events(w.ctx, seen.Checkpoint) {
			require.NoError(w, err)
			assert.Equal(w, events[i+1], event)
			break
		}
	}
	ended, cancel := context.WithCancel(w.ctx)
	cancel()
	var last error
	for _, err := range w.stranger.Events(ended, events[3].Checkpoint) {
		last = err
	}
	assert.ErrorIs(w, last, context.Canceled)
}

func receiptVerifiesOffline(w *world) {
	d := w.submitted(3, 2, "carrier")
	receipt, err := w.stranger.Receipt(w.ctx, d.ID, 1, chaincode.MaxReceiptBatches)
	require.NoError(w, err)
	encoded, err := receipt.MarshalBinary()
	require.NoError(w, err)
	trust := w.trust()
	verify := func() ([]chaincode.Anchor, []string, error) {
		parsed, err := network.ParseReceipt(encoded)
		if err != nil {
			return nil, nil, err
		}
		return trust.VerifyReceipt(parsed, d.ID)
	}
	anchors, endorsers, err := verify()
	require.NoError(w, err)
	require.Len(w, anchors, 2)
	assert.Equal(w, d.Batches[2].Anchor.Root, anchors[1].Root)
	assert.Contains(w, endorsers, ownerOrg)

	for i := range encoded {
		encoded[i] ^= 1 << (i % 8)
		_, _, err := verify()
		require.ErrorIs(w, err, network.ErrBadReceipt, "a flipped bit in byte %d", i)
		encoded[i] ^= 1 << (i % 8)
	}
}

// otherEndorsementsAreNoReceipt tries what honest peers will sign.
func otherEndorsementsAreNoReceipt(w *world) {
	d, other, uncommitted := w.submitted(1, 2, "buyer"), w.draft(1, 2, "buyer"), w.draft(1, 2, "buyer")
	require.NoError(w, w.owner.Deposit(w.ctx, uncommitted.Deposits))
	require.NoError(w, errOf(other.Submit(w.ctx, w.owner)))
	w.settle()
	read := func(org, function string, d *Document) network.Call {
		return network.NewCall(org, function, d.ID.Owner, d.ID.ID, 0, 1)
	}
	trust := w.trust()
	refuses := func(call network.Call, about *Document, reason string) {
		_, _, err := trust.VerifyReceipt(w.endorse(w.owner, call), about.ID)
		assert.ErrorContains(w, err, reason)
	}
	refuses(network.AnchorCall(ownerOrg, uncommitted.Batches), uncommitted, "not a call of Anchors")
	refuses(read(ownerOrg, "Status", d).WithMajority(), d, "not a call of Anchors")
	refuses(read(ownerOrg, "Anchors", other).WithMajority(), d, "another document")
	refuses(read(ownerOrg, "Anchors", d), d, "no majority")
	refuses(read(partyOrg, "Anchors", d), d, "the owner, org1, did not endorse")
}
