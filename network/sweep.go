package network

import (
	"context"
	"slices"
	"time"

	"sealbook/chaincode"
	"sealbook/network/internal/wait"
)

// Unanchored returns the batches of the caller's organisation that have a
// deposit and no anchor. It reads every deposit.
func (c *Contract) Unanchored(ctx context.Context) (batches []chaincode.BatchID, _ error) {
	for cursor := ""; ; {
		page, err := query[*chaincode.DepositPage](ctx, c, NewCall(c.org, "Unanchored", cursor))
		if err != nil {
			return nil, err
		}
		batches = append(batches, page.Batches...)
		if cursor = page.Next; cursor == "" {
			return batches, nil
		}
	}
}

// Discard purges the deposits of those batches that have no anchor, and counts them.
func (c *Contract) Discard(ctx context.Context, batches []chaincode.BatchID) (count int, _ error) {
	for some := range slices.Chunk(batches, chaincode.MaxCallBatches) {
		result, commit, err := c.submit(ctx, queryLag, NewCall(c.org, "Discard", some))
		if err == nil && commit.TxID == "" {
			continue
		}
		discarded, err := decode[[]chaincode.BatchID](result, err)
		if err != nil {
			return count, err
		}
		count += len(discarded)
	}
	return count, nil
}

// Sweep discards the deposits that have no anchor now and still have none after
// grace, and counts them. A submission that is slower than that fails, and
// deposits again when it is repeated.
func (c *Contract) Sweep(ctx context.Context, grace time.Duration) (int, error) {
	batches, err := c.Unanchored(ctx)
	if err != nil || len(batches) == 0 {
		return 0, err
	}
	if err := wait.For(ctx, grace); err != nil {
		return 0, err
	}
	return c.Discard(ctx, batches)
}
