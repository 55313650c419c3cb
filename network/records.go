package network

import (
	"context"
	"slices"

	"sealbook/chaincode"
)

// A Deposit is the seeds of one batch, as chaincode.Keyring.Wrap gives them.
type Deposit struct {
	Batch   chaincode.BatchID
	Wrapped []byte
}

// A Batch is an anchor with its entity hashes, packed.
type Batch struct {
	Anchor chaincode.Anchor
	Hashes []byte
}

// DepositCall returns the call that has the peer of org, and no other, store deposits.
func DepositCall(org string, deposits []Deposit) Call {
	batches := make([]chaincode.BatchID, len(deposits))
	transient := make(map[string][]byte, len(deposits))
	for i, d := range deposits {
		batches[i], transient[chaincode.TransientKey(i)] = d.Batch, d.Wrapped
	}
	call := NewCall(org, "Deposit", batches)
	call.Transient = transient
	return call
}

// AnchorCall returns the call that has a majority with org anchor batches.
func AnchorCall(org string, batches []Batch) Call {
	anchors := make([]chaincode.Anchor, len(batches))
	transient := make(map[string][]byte, len(batches))
	for i, b := range batches {
		anchors[i], transient[chaincode.TransientKey(i)] = b.Anchor, b.Hashes
	}
	call := NewCall(org, "Anchor", anchors).WithMajority()
	call.Transient = transient
	return call
}

// Deposit stores wrapped seeds with the caller's organisation. A batch that has
// been deposited or anchored is left alone, even if it has been erased since.
func (c *Contract) Deposit(ctx context.Context, deposits []Deposit) error {
	_, _, err := c.submit(ctx, commitLag, DepositCall(c.org, deposits))
	return err
}

// Anchor publishes deposited batches in one transaction. A batch with an equal
// anchor is left alone; if all are, the commit is the one that anchored the first.
func (c *Contract) Anchor(ctx context.Context, batches []Batch) (Commit, error) {
	_, commit, err := c.submit(ctx, commitLag, AnchorCall(c.org, batches))
	if err != nil || commit.TxID != "" {
		return commit, err
	}
	first := batches[0].Anchor.Batch
	receipt, err := c.endorse(ctx, c.documentCall("Anchors", first.Document, first.Index, 1))
	if err != nil {
		return Commit{}, err
	}
	anchors, reads, err := decodeResponse[[]chaincode.Anchor](receipt)
	if err != nil {
		return Commit{}, err
	}
	if len(anchors) != 1 {
		return Commit{}, badReceipt("it does not hold the anchor asked for")
	}
	return Commit{anchors[0].TxID, reads[chaincode.AnchorKey(first)].GetBlockNum()}, nil
}

// documentCall returns a public query about a document, for the caller's own peer.
func (c *Contract) documentCall(function string, doc chaincode.DocumentID, args ...any) Call {
	return NewCall(c.org, function, append([]any{doc.Owner, doc.ID}, args...)...)
}

// Status returns count batches of a document, or those up to its end if they
// are fewer. If any of them is not anchored, the error is chaincode.ErrNotFound.
func (c *Contract) Status(ctx context.Context, doc chaincode.DocumentID, from, count int) ([]chaincode.BatchStatus, error) {
	return query[[]chaincode.BatchStatus](ctx, c, c.documentCall("Status", doc, from, count))
}

// Hashes returns a batch's entity hashes, packed.
func (c *Contract) Hashes(ctx context.Context, batch chaincode.BatchID) ([]byte, error) {
	return c.evaluate(ctx, queryLag, c.documentCall("Hashes", batch.Document, batch.Index))
}

// Receipt has a majority that includes the owner sign the anchors that [Contract.Status] would return.
func (c *Contract) Receipt(ctx context.Context, doc chaincode.DocumentID, from, count int) (*Receipt, error) {
	return c.endorse(ctx, NewCall(doc.Owner, "Anchors", doc.Owner, doc.ID, from, count).WithMajority())
}

// Erase erases records of a batch, or all of them if records is nil: first the
// tombstone, which stops their release, and then their seeds. If it is cut
// short between the two, calling it again finishes the work.
func (c *Contract) Erase(ctx context.Context, batch chaincode.BatchID, records []int) error {
	if records != nil && len(records) == 0 {
		return nil // A filter that matched nothing must not erase everything.
	}
	status, err := c.Status(ctx, batch.Document, batch.Index, 1)
	if err != nil {
		return err
	}
	if len(status) != 1 {
		return errMalformed
	}
	// Only what is still readable gets a tombstone, so that the log tells of each record once.
	fresh := slices.Clone(records)
	if records == nil {
		for i := range status[0].Anchor.Records {
			fresh = append(fresh, status[0].Anchor.First+i)
		}
	}
	fresh = slices.DeleteFunc(fresh, func(record int) bool {
		_, erased := slices.BinarySearch(status[0].Erased, record)
		return erased
	})
	owner := batch.Document.Owner
	if len(fresh) > 0 {
		if _, _, err := c.submit(ctx, commitLag, NewCall(owner, "Erase", batch, fresh).WithMajority()); err != nil {
			return err
		}
	}
	_, _, err = c.submit(ctx, commitLag, NewCall(owner, "Shred", batch, records))
	return err
}
