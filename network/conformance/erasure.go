package conformance

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"sealbook/chaincode"
	"sealbook/network"
)

// requireShredded checks that the deposit no longer has the seeds of those records.
func (w *world) requireShredded(batch chaincode.BatchID, records []int) {
	w.Helper()
	_, err := w.owner.Ledger().Evaluate(w.ctx, network.NewCall(ownerOrg, "Shred", batch, records))
	require.ErrorIs(w, err, chaincode.ErrUnchanged)
}

func erasedRecordIsReleasedToNoOne(w *world) {
	d := w.submitted(2, 3, "buyer")
	earlier := w.reader(w.party, d)
	assert.ErrorIs(w, w.party.Erase(w.ctx, d.Batch(1), []int{5}), chaincode.ErrDenied)
	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(1), []int{}), "no records are not all records")
	for range 2 {
		require.NoError(w, w.owner.Erase(w.ctx, d.Batch(1), []int{5, 5}))
	}
	w.requireShredded(d.Batch(1), []int{5})

	for _, reader := range []*Reader{earlier, w.reader(w.party, d), w.reader(w.owner, d)} {
		keys := w.release(reader, 1)
		assert.Nil(w, keys.Record(5))
		assert.Equal(w, d.Keys(4, Types()...), keys.Record(4))
		assert.Equal(w, d.Keys(6, Types()...), keys.Record(6))
	}
	w.settle()
	status, err := w.stranger.Status(w.ctx, d.ID, 0, 2)
	require.NoError(w, err)
	assert.Empty(w, status[0].Erased)
	assert.Equal(w, []int{5}, status[1].Erased)
	hashes, err := w.stranger.Hashes(w.ctx, d.Batch(1))
	require.NoError(w, err)
	assert.Equal(w, d.Batches[1].Hashes, hashes)
	entries := w.log(chaincode.LogQuery{Document: d.ID, Kind: chaincode.KindErase})
	require.Len(w, entries, 1)
	assert.Equal(w, []int{5}, entries[0].Erased)
}

// tombstoneAloneStopsRelease is an erasure that was cut short between its two steps.
func tombstoneAloneStopsRelease(w *world) {
	d := w.submitted(1, 3, "buyer")
	reader := w.reader(w.party, d)
	shred := network.NewCall(ownerOrg, "Shred", d.Batch(0), []int{2})
	assert.ErrorIs(w, w.submitErr(w.owner, shred), chaincode.ErrNotFound, "no seed goes without a public tombstone")

	require.NoError(w, w.submitErr(w.owner, network.NewCall(ownerOrg, "Erase", d.Batch(0), []int{2}).WithMajority()))
	keys := w.release(reader, 0)
	assert.Nil(w, keys.Record(2))
	assert.Equal(w, d.Keys(3, Types()...), keys.Record(3))
	require.NoError(w, errOf(w.owner.Ledger().Evaluate(w.ctx, shred)), "the seed is still there")

	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(0), []int{2}))
	w.requireShredded(d.Batch(0), []int{2})
}

func erasedDocumentStaysErased(w *world) {
	d := w.submitted(2, 2, "buyer")
	reader := w.reader(w.party, d)
	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(0), nil))
	assert.Equal(w, d.Keys(3, Types()...), w.release(w.reader(w.owner, d), 1).Record(3))
	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(1), []int{3}))
	require.NoError(w, w.owner.Erase(w.ctx, d.Batch(1), []int{4}))

	// A journal that is replayed must not bring the purged seeds back.
	require.NoError(w, errOf(d.Submit(w.ctx, w.owner)))
	assert.ErrorIs(w, w.submitErr(w.owner, network.DepositCall(ownerOrg, d.Deposits)), chaincode.ErrUnchanged)
	for batch := range 2 {
		w.requireShredded(d.Batch(batch), nil)
		assert.Nil(w, w.release(reader, batch).Record(1+2*batch))
	}
	w.settle()
	for _, c := range []*network.Contract{w.owner, w.party} {
		assert.ErrorIs(w, errOf(d.Request(w.ctx, c)), chaincode.ErrErased)
	}
	receipt, err := w.stranger.Receipt(w.ctx, d.ID, 0, 2)
	require.NoError(w, err)
	_, _, err = w.trust().VerifyReceipt(receipt, d.ID)
	assert.NoError(w, err)
}

func concurrentErasuresAllSucceed(w *world) {
	const survivor = 13
	d := w.submitted(1, survivor, "buyer")
	reader := w.reader(w.party, d)
	var (
		erasers, readers errgroup.Group
		done             atomic.Bool
		erased           []int
	)
	readers.Go(func() error {
		for !done.Load() {
			keys, err := reader.Release(w.ctx, 0)
			if err != nil {
				return err
			}
			if !slices.Equal(keys.Record(survivor), d.Keys(survivor, Types()...)) {
				return fmt.Errorf("record %d is unreadable while %v are erased", survivor, keys.Erased)
			}
		}
		return nil
	})
	for record := 1; record < survivor; record++ {
		erased = append(erased, record)
		erasers.Go(func() error { return w.owner.Erase(w.ctx, d.Batch(0), []int{record}) })
	}
	assert.NoError(w, erasers.Wait())
	done.Store(true)
	require.NoError(w, readers.Wait())
	assert.Equal(w, erased, w.release(reader, 0).Erased)
	w.requireShredded(d.Batch(0), erased)
}
