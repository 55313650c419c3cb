package client

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"sealbook/chaincode"
	"sealbook/internal/ordered"
	"sealbook/network"
)

// batchesInFlight is how many batches of one document are on their way at
// once. Each waits for two blocks, so one at a time would leave the ledger idle.
const batchesInFlight = 16

// depositAndAnchor commits each journalled batch: its wrapped seeds, then its anchor.
func (c *Client) depositAndAnchor(ctx context.Context, j *job, progress func(string, int)) error {
	if _, err := os.Stat(j.base + batchesSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil // An earlier call got past this step. The receipts will confirm it.
	}
	m := j.pending
	commit := func(ctx context.Context, b journalBatch) (int, error) {
		id := chaincode.BatchID{Document: m.Submission.Document, Index: b.Index}
		deposited := j.deposited
		if deposited == nil {
			deposited = c.deposits.start(ctx, network.Deposit{Batch: id, Wrapped: b.Wrapped})
		}
		if err := await(ctx, deposited); err != nil {
			return 0, j.incomplete("deposit", err)
		}
		anchor := chaincode.Anchor{
			Batch: id, Batches: m.Submission.Batches, Parties: m.Parties, ShareBody: m.ShareBody,
			First: b.First, Records: b.Records, Entities: b.Entities, Root: b.Root, HashesDigest: b.HashesDigest,
		}
		if err := await(ctx, c.anchors.start(ctx, network.Batch{Anchor: anchor, Hashes: b.Hashes})); err != nil {
			return 0, j.incomplete("anchor", err)
		}
		return min(b.First+b.Records-1, m.Submission.Records), nil
	}
	for last, err := range ordered.Map(ctx, batchesInFlight, j.batches(), commit) {
		if err != nil {
			return err
		}
		progress("anchored", last)
	}
	// The seeds leave the journal before there is a sealed file to erase, or a crash could leave a copy that no erasure reaches.
	return os.Remove(j.base + batchesSuffix)
}

// receipts fetches the ledger's signed word on every anchor of a document, which
// lets the sealed file be verified offline.
func (c *Client) receipts(ctx context.Context, s Submission) ([][]byte, error) {
	var receipts [][]byte
	for from := 0; from < s.Batches; from += chaincode.MaxReceiptBatches {
		receipt, err := c.receipt(ctx, s.Document, from, min(chaincode.MaxReceiptBatches, s.Batches-from))
		if err != nil {
			return nil, err
		}
		receipts = append(receipts, receipt)
	}
	return receipts, nil
}

func (c *Client) receipt(ctx context.Context, doc DocumentID, from, count int) ([]byte, error) {
	receipt, err := c.contract.Receipt(ctx, doc, from, count)
	if err != nil {
		return nil, err
	}
	return receipt.MarshalBinary()
}
