package conformance

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/chaincode"
	"sealbook/internal/seal"
	"sealbook/network"
)

func anchorsAreReadByAnyMember(w *world) {
	d := w.draft(3, 4, "carrier")
	assert.ErrorIs(w, errOf(w.owner.Status(w.ctx, d.ID, 0, 1)), chaincode.ErrNotFound)
	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits))
	commit, err := w.owner.Anchor(w.ctx, []network.Batch{d.Batches[2], d.Batches[0]})
	require.NoError(w, err)
	assert.ErrorIs(w, errOf(w.owner.Status(w.ctx, d.ID, 0, 3)), chaincode.ErrNotFound, "a batch is missing")
	require.NoError(w, errOf(w.owner.Anchor(w.ctx, d.Batches)))
	w.settle()

	status, err := w.stranger.Status(w.ctx, d.ID, 0, 10)
	require.NoError(w, err)
	require.Len(w, status, 3)
	want := d.Batches[2].Anchor
	want.Submitter, want.TxID, want.Time = "admin@org1", commit.TxID, status[2].Anchor.Time
	assert.Equal(w, chaincode.BatchStatus{Anchor: want}, status[2])
	hashes, err := w.stranger.Hashes(w.ctx, d.Batch(1))
	require.NoError(w, err)
	assert.Equal(w, d.Batches[1].Hashes, hashes)

	foreign := chaincode.DocumentID{Owner: "no-such-org", ID: d.ID.ID}
	assert.ErrorIs(w, errOf(w.stranger.Status(w.ctx, foreign, 0, 1)), chaincode.ErrNotFound)
}

func depositAndAnchorCanBeRepeated(w *world) {
	d := w.draft(2, 3, "carrier")
	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits[:1]))
	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits))
	first, err := d.Submit(w.ctx, w.owner)
	require.NoError(w, err)
	again, err := d.Submit(w.ctx, w.owner)
	require.NoError(w, err)
	assert.Equal(w, first, again)

	entries := w.log(chaincode.LogQuery{Document: d.ID})
	require.Len(w, entries, 1)
	assert.Equal(w, 6, entries[0].Records)
	assert.Equal(w, first, network.Commit{TxID: entries[0].TxID, Block: entries[0].Block})

	for _, change := range []func(*chaincode.Anchor){
		func(a *chaincode.Anchor) { a.Root = seal.Random(len(a.Root)) },
		func(a *chaincode.Anchor) { a.Parties = []chaincode.Party{{Org: strangerOrg, Role: "buyer"}} },
		func(a *chaincode.Anchor) { a.ShareBody = true },
	} {
		other := d.Batches[0]
		change(&other.Anchor)
		assert.ErrorIs(w, errOf(w.owner.Anchor(w.ctx, []network.Batch{other})), chaincode.ErrExists)
	}
}

func racingSubmittersAnchorOnce(w *world) {
	d := w.draft(1, 3, "carrier")
	var group errgroup.Group
	for range 4 {
		group.Go(func() error { return errOf(d.Submit(w.ctx, w.owner)) })
	}
	require.NoError(w, group.Wait())
	assert.Len(w, w.log(chaincode.LogQuery{Document: d.ID}), 1)
}

func depositCannotBeSwapped(w *world) {
	d, other := w.draft(1, 2, "buyer"), w.draft(1, 2, "buyer")
	deposit := func(keyring *chaincode.Keyring, wrappedFor chaincode.BatchID) error {
		wrapped, err := keyring.Wrap(wrappedFor, other.Seeds[0])
		require.NoError(w, err)
		return w.owner.Deposit(w.ctx, []network.Deposit{{Batch: d.Batch(0), Wrapped: wrapped}})
	}
	assert.ErrorIs(w, deposit(w.keyring(), other.Batch(0)), chaincode.ErrInvalid, "another batch's seeds")
	assert.ErrorIs(w, deposit(chaincode.NewKeyring(), d.Batch(0)), chaincode.ErrWrappingKey, "a key that the peer lacks")
	plain := []network.Deposit{{Batch: d.Batch(0), Wrapped: append([]byte{0}, d.Seeds[0].Seeds...)}}
	assert.ErrorIs(w, w.owner.Deposit(w.ctx, plain), chaincode.ErrInvalid, "seeds that are not wrapped")
	assert.ErrorIs(w, w.owner.Deposit(w.ctx, slices.Repeat(d.Deposits, 2)), chaincode.ErrInvalid, "one batch twice")

	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits))
	assert.ErrorIs(w, deposit(w.keyring(), d.Batch(0)), chaincode.ErrExists)
	require.NoError(w, errOf(w.owner.Anchor(w.ctx, d.Batches)))
	assert.NoError(w, deposit(w.keyring(), d.Batch(0)), "an anchored batch is left alone")
	assert.Equal(w, d.Keys(2, Types()...), w.release(w.reader(w.party, d), 0).Record(2))
}

func abandonedDepositsAreSwept(w *world) {
	// There are more batches than one page of Unanchored looks at.
	kept, abandoned, slow := w.submitted(2, 2, "buyer"), w.draft(300, 1, "buyer"), w.draft(1, 2, "buyer")
	require.NoError(w, w.owner.Erase(w.ctx, kept.Batch(1), []int{3}))
	require.NoError(w, w.owner.Deposit(w.ctx, slices.Concat(abandoned.Deposits, slow.Deposits)))
	found, err := w.owner.Unanchored(w.ctx)
	require.NoError(w, err)
	want := []chaincode.BatchID{slow.Batch(0)}
	for _, deposit := range abandoned.Deposits {
		want = append(want, deposit.Batch)
	}
	assert.Subset(w, found, want)
	assert.NotContains(w, found, kept.Batch(0))
	assert.NotContains(w, found, kept.Batch(1))
	assert.ErrorIs(w, errOf(w.party.Discard(w.ctx, want)), chaincode.ErrDenied)
	assert.ErrorIs(w, errOf(w.party.Ledger().Evaluate(w.ctx, network.NewCall(ownerOrg, "Unanchored", ""))), chaincode.ErrWrongPeer)

	require.NoError(w, errOf(w.owner.Anchor(w.ctx, slow.Batches)))
	count, err := w.owner.Discard(w.ctx, append(want, kept.Batch(0), kept.Batch(1)))
	require.NoError(w, err)
	assert.Equal(w, len(abandoned.Batches), count)
	assert.ErrorIs(w, w.submitErr(w.owner, network.AnchorCall(ownerOrg, abandoned.Batches[:1])), chaincode.ErrNotFound)

	require.NoError(w, w.owner.Deposit(w.ctx, abandoned.Deposits[:1]), "the submission is run again")
	count, err = w.owner.Sweep(w.ctx, 0)
	require.NoError(w, err)
	assert.Equal(w, 1+len(found)-len(want), count)
	require.NoError(w, w.owner.Deposit(w.ctx, abandoned.Deposits[:1]))
	require.NoError(w, errOf(w.owner.Anchor(w.ctx, abandoned.Batches[:1])))
	for _, d := range []*Document{kept, abandoned, slow} {
		assert.Equal(w, d.Keys(1, Types()...), w.release(w.reader(w.party, d), 0).Record(1))
	}
}

func onlyTheOwnerAnchors(w *world) {
	d := w.draft(1, 2, "buyer")
	assert.ErrorIs(w, w.submitErr(w.owner, network.AnchorCall(ownerOrg, d.Batches)), chaincode.ErrNotFound, "no deposit")
	assert.ErrorIs(w, w.submitErr(w.party, network.DepositCall(ownerOrg, d.Deposits)), chaincode.ErrDenied)
	assert.ErrorIs(w, w.submitErr(w.owner, network.DepositCall(partyOrg, d.Deposits)), chaincode.ErrWrongPeer)
	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits))
	assert.ErrorIs(w, w.submitErr(w.party, network.AnchorCall(ownerOrg, d.Batches)), chaincode.ErrDenied)

	alone := network.AnchorCall(ownerOrg, d.Batches)
	alone.Majority = false
	assert.ErrorIs(w, w.submitErr(w.owner, alone), network.ErrEndorsement, "the owner is no majority")

	d.Batches[0].Hashes[0] ^= 1
	assert.ErrorIs(w, errOf(w.owner.Anchor(w.ctx, d.Batches)), chaincode.ErrInvalid, "hashes that the digest does not cover")
}

// badInputIsRefusedUnquoted puts a document's text where a buggy client might.
// Errors reach the peers' logs, so none may repeat it.
func badInputIsRefusedUnquoted(w *world) {
	const text = "Jane Doe, 12 Mill Lane"
	d := w.submitted(1, 2, "buyer")
	request := func(change func(*chaincode.Request)) network.Call {
		r := d.request(w.readerKey())
		change(&r)
		return network.NewCall(ownerOrg, "Request", r)
	}
	anchor := func(change func(*chaincode.Anchor)) network.Call {
		batch := w.draft(1, 1, "buyer").Batches[0]
		change(&batch.Anchor)
		return network.AnchorCall(ownerOrg, []network.Batch{batch})
	}
	for name, call := range map[string]network.Call{
		"function":       network.NewCall(ownerOrg, text),
		"not JSON":       network.NewCall(ownerOrg, "Anchor", text),
		"no batches":     network.NewCall(ownerOrg, "Deposit", "null"),
		"owner":          network.NewCall(ownerOrg, "Status", text, d.ID.ID, 0, 1),
		"document":       network.NewCall(ownerOrg, "Hashes", ownerOrg, text, 0),
		"number":         network.NewCall(ownerOrg, "Status", ownerOrg, d.ID.ID, text, 1),
		"index":          network.NewCall(ownerOrg, "Status", ownerOrg, d.ID.ID, -1, 1),
		"count":          network.NewCall(ownerOrg, "Anchors", ownerOrg, d.ID.ID, 0, chaincode.MaxReceiptBatches+1),
		"grant":          network.NewCall(ownerOrg, "Release", text, 0),
		"record":         network.NewCall(ownerOrg, "Erase", d.Batch(0), []int{3}),
		"cursor":         network.NewCall(ownerOrg, "Log", chaincode.LogQuery{Cursor: text}),
		"deposit cursor": network.NewCall(ownerOrg, "Unanchored", text),
		"kind":           network.NewCall(ownerOrg, "Log", chaincode.LogQuery{Kind: text}),
		"page":           network.NewCall(ownerOrg, "Log", chaincode.LogQuery{Limit: chaincode.MaxLogPage + 1}),
		"policy":         network.NewCall(ownerOrg, "SetPolicy", text),
		"long policy":    network.NewCall(ownerOrg, "SetPolicy", chaincode.DefaultPolicy+strings.Repeat(" ", chaincode.MaxPolicyBytes)),
		"type":           request(func(r *chaincode.Request) { r.Types = []string{text} }),
		"repeated type":  request(func(r *chaincode.Request) { r.Types = append(r.Types, r.Types[0]) }),
		"purpose":        request(func(r *chaincode.Request) { r.Purpose = text + "\n" }),
		"long purpose":   request(func(r *chaincode.Request) { r.Purpose = strings.Repeat(text, 100) }),
		"public key":     request(func(r *chaincode.Request) { r.PublicKey = []byte(text) }),
		"party":          anchor(func(a *chaincode.Anchor) { a.Parties[0].Org = text }),
		"role":           anchor(func(a *chaincode.Anchor) { a.Parties[0].Role = text }),
		"owner's role":   anchor(func(a *chaincode.Anchor) { a.Parties[0].Role = "owner" }),
		"root":           anchor(func(a *chaincode.Anchor) { a.Root = []byte(text) }),
		"records":        anchor(func(a *chaincode.Anchor) { a.Records = chaincode.MaxBatchRecords + 1 }),
	} {
		_, err := w.owner.Ledger().Evaluate(w.ctx, call)
		if assert.ErrorIs(w, err, chaincode.ErrInvalid, name) {
			assert.NotContains(w, err.Error(), "Jane", name)
		}
	}
}

// noSecretIsInAResponse looks at all that would go into a block, and at the one answer that carries keys.
func noSecretIsInAResponse(w *world) {
	d := w.draft(1, 2, "buyer")
	var seen []byte
	watch := func(c *network.Contract, call network.Call) {
		encoded, err := w.endorse(c, call).MarshalBinary()
		require.NoError(w, err)
		seen = append(seen, encoded...)
	}
	watch(w.owner, network.DepositCall(ownerOrg, d.Deposits))
	require.NoError(w, w.owner.Deposit(w.ctx, d.Deposits))
	anchor := network.AnchorCall(ownerOrg, d.Batches)
	anchor.Majority = false
	watch(w.owner, anchor)
	require.NoError(w, errOf(w.owner.Anchor(w.ctx, d.Batches)))
	watch(w.party, network.NewCall(ownerOrg, "Request", d.request(w.readerKey())))
	watch(w.owner, network.NewCall(ownerOrg, "Release", w.reader(w.owner, d).Grant.ID, 0))
	watch(w.party, network.NewCall(ownerOrg, "Info"))
	require.NoError(w, w.submitErr(w.owner, network.NewCall(ownerOrg, "Erase", d.Batch(0), []int{1}).WithMajority()))
	watch(w.owner, network.NewCall(ownerOrg, "Shred", d.Batch(0), []int{1}))

	var keyring struct{ Keys [][]byte }
	require.NoError(w, json.Unmarshal(w.keyring().Marshal(), &keyring))
	secrets := append(keyring.Keys, d.Seed(1), d.Seed(2), d.Deposits[0].Wrapped)
	for _, key := range d.Keys(2, Types()...) {
		secrets = append(secrets, key[:])
	}
	assert.Equal(w, 1, occurrences(seen, d.Batches[0].Hashes), "the hashes go into a block once")
	for i, secret := range secrets {
		assert.Zero(w, occurrences(seen, secret), "secret %d", i)
	}
}

func occurrences(in, of []byte) int {
	return strings.Count(string(in), string(of)) + strings.Count(string(in), base64.StdEncoding.EncodeToString(of))
}
