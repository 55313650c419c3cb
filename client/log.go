package client

import (
	"bufio"
	"context"
	"io"
	"iter"

	"sealbook/chaincode"
	"sealbook/internal/seal"
)

// Log returns a page of the anchors, grants, revocations, erasures and policy
// changes, newest first. Every grant is in it; reads and refusals are not.
func (c *Client) Log(ctx context.Context, query LogQuery) (*LogPage, error) {
	return c.contract.Log(ctx, query)
}

// WholeLog yields the entries of every page from query.Cursor on.
func (c *Client) WholeLog(ctx context.Context, query LogQuery) iter.Seq2[LogEntry, error] {
	return func(yield func(LogEntry, error) bool) {
		query := query
		query.Limit = chaincode.MaxLogPage
		for {
			page, err := c.Log(ctx, query)
			if err != nil {
				yield(LogEntry{}, err)
				return
			}
			for _, e := range page.Entries {
				if !yield(e, nil) {
					return
				}
			}
			if query.Cursor = page.Next; page.Next == "" {
				return
			}
		}
	}
}

// Events yields what the log gains after a checkpoint, in the ledger's order,
// and then waits for more. Save an event's checkpoint to resume after it.
func (c *Client) Events(ctx context.Context, from Checkpoint) iter.Seq2[Event, error] {
	return c.contract.Events(ctx, from)
}

// Revoke ends a grant on one of the caller's organisation's documents. Keys that
// were released stay known, and only the policy can refuse the next request.
func (c *Client) Revoke(ctx context.Context, grantID string) error {
	return c.contract.Revoke(ctx, grantID)
}

// Identify returns which document a sealed file claims to be. It verifies nothing.
func Identify(sealed io.Reader) (DocumentID, error) {
	r, err := seal.NewReader(bufio.NewReader(sealed))
	if err != nil {
		return DocumentID{}, err
	}
	return documentOf(r.Header), nil
}
