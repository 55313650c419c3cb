package client

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"sealbook/chaincode"
	"sealbook/internal/ordered"
)

// An Erasure says which records of a document are erased, by this call or an earlier one.
type Erasure struct {
	Document DocumentID `json:"document"`
	Erased   Ranges     `json:"erased"`
}

// Erase destroys the keys of a document. Only its owner can. The records are
// released to no one afterwards, and their hashes still verify; keys that were
// released before cannot be recalled. It can be repeated.
func (c *Client) Erase(ctx context.Context, sealed io.Reader) (*Erasure, error) {
	return c.erase(ctx, sealed, nil)
}

// EraseRecords is [Client.Erase] of some records. The others stay readable throughout.
func (c *Client) EraseRecords(ctx context.Context, sealed io.Reader, records []int) (*Erasure, error) {
	if len(records) == 0 {
		return nil, errorf(ErrArgument, "no record is named for erasure")
	}
	return c.erase(ctx, sealed, records)
}

func (c *Client) erase(ctx context.Context, sealed io.Reader, records []int) (*Erasure, error) {
	f, err := c.check(ctx, sealed)
	if err != nil {
		return nil, err
	}
	records = slices.Compact(slices.Sorted(slices.Values(records)))
	if err := f.has(records); err != nil {
		return nil, err
	}

	eraseIn := func(ctx context.Context, s chaincode.BatchStatus) (struct{}, error) {
		if len(records) == 0 {
			return struct{}{}, c.contract.Erase(ctx, s.Anchor.Batch, nil)
		}
		from, _ := slices.BinarySearch(records, s.Anchor.First)
		to, _ := slices.BinarySearch(records, s.Anchor.First+s.Anchor.Records)
		if from == to {
			return struct{}{}, nil
		}
		return struct{}{}, c.contract.Erase(ctx, s.Anchor.Batch, records[from:to])
	}
	for _, err := range ordered.Map(ctx, batchesInFlight, ordered.Values(f.status), eraseIn) {
		if err != nil {
			return nil, err
		}
	}
	// The fingerprint by which a repeated submission is known would confirm a guess at the content.
	if err := os.Remove(submittedPath(c.home.Dir(), f.id().ID)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}

	e := &Erasure{Document: f.id()}
	if len(records) == 0 {
		e.Erased = Ranges{{f.summaries[0].First, f.records()}}
	}
	for _, n := range records {
		e.Erased = e.Erased.add(n)
	}
	return e, nil
}

// has checks that the document has the records, which are sorted.
func (f *sealedFile) has(records []int) error {
	for _, n := range records {
		if n < f.summaries[0].First || n > f.records() {
			return errorf(ErrArgument, "there is no record %d: the document has records 1 to %d", n, f.records())
		}
	}
	return nil
}
