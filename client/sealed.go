package client

import (
	"bufio"
	"context"
	"errors"
	"io"

	"sealbook/chaincode"
	"sealbook/internal/seal"
)

// A sealedFile is what one pass over a sealed file leaves: enough to compare it
// with its anchors, and none of its ciphertext.
type sealedFile struct {
	header    *seal.Header
	summaries []seal.Summary
	receipts  [][]byte
	// status is the ledger's word on each batch. Only [Client.check] sets it.
	status []chaincode.BatchStatus
}

func documentOf(h *seal.Header) DocumentID { return DocumentID{Owner: h.Owner, ID: h.Document} }

func (f *sealedFile) id() DocumentID { return documentOf(f.header) }

// records is the number of the document's last record. The original of a
// workbook or PDF follows that one, and is not counted.
func (f *sealedFile) records() int {
	last := f.summaries[len(f.summaries)-1]
	if f.header.Original {
		return last.First - 1
	}
	return last.First + last.Records - 1
}

// erased returns the erased records, the original of a workbook or PDF aside.
func (f *sealedFile) erased() (erased Ranges) {
	for _, s := range f.status {
		for _, n := range s.Erased {
			if n <= f.records() {
				erased = erased.add(n)
			}
		}
	}
	return erased
}

// gone reports whether every record is erased. A table's header alone is not worth opening.
func (f *sealedFile) gone() bool {
	erased := f.erased()
	return len(erased) == 1 && erased[0].From <= 1 && erased[0].To == f.records()
}

// readSealed checks that a sealed file is consistent in itself.
func readSealed(ctx context.Context, file io.Reader) (*sealedFile, error) {
	r, err := seal.NewReader(bufio.NewReader(file))
	if err != nil {
		return nil, err
	}
	f := &sealedFile{header: r.Header}
	for b, err := range r.Batches(ctx) {
		if err != nil {
			return nil, err
		}
		f.summaries = append(f.summaries, b.Summary())
	}
	f.receipts = r.Receipts
	return f, nil
}

// check reads a sealed file and compares it with the ledger's anchors.
func (c *Client) check(ctx context.Context, file io.Reader) (*sealedFile, error) {
	f, err := readSealed(ctx, file)
	if err != nil {
		return nil, err
	}
	for from := 0; from < len(f.summaries); from += chaincode.MaxCallBatches {
		page, err := c.status(ctx, f.id(), from, min(chaincode.MaxCallBatches, len(f.summaries)-from))
		if err != nil {
			return nil, err
		}
		f.status = append(f.status, page...)
	}
	anchors := make([]chaincode.Anchor, len(f.status))
	for i, s := range f.status {
		anchors[i] = s.Anchor
	}
	return f, f.compare(anchors)
}

// status asks the ledger about batches that a file claims to be anchored.
func (c *Client) status(ctx context.Context, id DocumentID, from, count int) ([]chaincode.BatchStatus, error) {
	page, err := c.contract.Status(ctx, id, from, count)
	if errors.Is(err, chaincode.ErrNotFound) || errors.Is(err, chaincode.ErrInvalid) || (err == nil && len(page) == 0) {
		return nil, seal.Invalidf(NoRecord, "it is not anchored on this home's ledger; to check it against another, use that ledger's trust file")
	}
	return page, err
}

// compare checks that the anchors are those of exactly this file's batches.
func (f *sealedFile) compare(anchors []chaincode.Anchor) error {
	for i, s := range f.summaries {
		if i >= len(anchors) || anchors[i].Batch.Index != i {
			return seal.Invalidf(s.First, "its batch has no anchor")
		}
		switch anchored := summaryOf(anchors[i]); {
		case anchors[i].Batches != len(f.summaries):
			return seal.Invalidf(NoRecord, "it has %d batches of records, and %d were anchored", len(f.summaries), anchors[i].Batches)
		case anchored.Records != s.Records:
			return seal.Invalidf(NoRecord, "the batch that starts at record %d has %d records, and %d were anchored", s.First, s.Records, anchored.Records)
		case !anchored.Equal(s) && s.Records == 1:
			return seal.Invalidf(s.First, "it differs from what was anchored")
		case !anchored.Equal(s):
			return seal.Invalidf(NoRecord, "one of records %d to %d differs from what was anchored", s.First, s.First+s.Records-1)
		}
	}
	if len(anchors) > len(f.summaries) {
		return seal.Invalidf(NoRecord, "it carries more anchors than batches")
	}
	return nil
}

func summaryOf(a chaincode.Anchor) seal.Summary {
	return seal.Summary{First: a.First, Records: a.Records, Entities: a.Entities, Root: a.Root, HashesDigest: a.HashesDigest}
}
