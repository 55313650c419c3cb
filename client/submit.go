package client

import (
	"context"

	"sealbook/chaincode"
)

// SubmitOptions say who takes part in a document, and how it is sealed.
type SubmitOptions struct {
	// Parties gives other organisations a role, by which the owner's policy judges them.
	Parties []Party
	// ShareBody lets a carrier or a bank see the text between the entities.
	ShareBody bool
	// Find, if set, is asked for the entities instead of the detector.
	// A submission counts as repeated only if its FindID is the same too, so
	// change that whenever Find's answers change.
	Find   Finder
	FindID string
	// Progress, if set, is called as records are "sealed" and then "anchored".
	Progress func(stage string, records int)
}

// A Submission describes a document that is anchored.
type Submission struct {
	Document DocumentID `json:"document"`
	Format   string     `json:"format"`
	Model    string     `json:"model"`
	Records  int        `json:"records"`
	Batches  int        `json:"batches"`
	// Entities counts the sealed entities, and Types counts them by type.
	Entities int            `json:"entities"`
	Types    map[string]int `json:"types"`
	// Repeated says that an earlier call sealed the document, so nothing was anchored twice.
	Repeated bool `json:"repeated"`
}

// Submit seals a document, anchors it, and writes the sealed file to dest. Once
// it returns nil, the anchors and the file survive a crash.
//
// It can be repeated: with the same content, options and dest it finishes what
// an earlier call began, and anchors nothing twice. If dest holds anything else
// it fails with [ErrExists]. Nothing is anchored of a document that cannot be
// read to its end.
func (c *Client) Submit(ctx context.Context, doc Document, dest string, opts SubmitOptions) (*Submission, error) {
	if err := chaincode.ValidateParties(opts.Parties); err != nil {
		return nil, err
	}
	if opts.Progress == nil {
		opts.Progress = func(string, int) {}
	}
	j, err := c.openJob(ctx, dest)
	if err != nil {
		return nil, err
	}
	defer j.close()

	if j.pending != nil {
		// An earlier call stopped part way. Some of its batches may be anchored,
		// so it is finished first, whatever this call brings.
		if err := c.finish(ctx, j, opts.Progress); err != nil {
			return nil, err
		}
	}
	if j.destinationExists() {
		return c.recognise(ctx, j, doc, opts)
	}

	if err := c.sealToJournal(ctx, j, doc, opts); err != nil {
		return nil, err
	}
	submission := j.pending.Submission
	if err := c.finish(ctx, j, opts.Progress); err != nil {
		return nil, err
	}
	return &submission, nil
}

// finish takes a journalled document to the ledger and to its destination. Every step can be repeated.
func (c *Client) finish(ctx context.Context, j *job, progress func(string, int)) error {
	if !j.published() {
		if err := c.depositAndAnchor(ctx, j, progress); err != nil {
			return err
		}
		receipts, err := c.receipts(ctx, j.pending.Submission)
		if err != nil {
			return j.incomplete("receipt", err)
		}
		if err := j.publish(receipts); err != nil {
			return j.incomplete("write", err)
		}
	}
	return j.retire()
}
