package client

import (
	"context"
	"io"
	"slices"

	"sealbook/chaincode"
	"sealbook/internal/seal"
)

// MaxProofBytes bounds a proof, which is made and checked in memory.
const MaxProofBytes = 1 << 30

// readProof verifies a proof against the receipts that it carries.
func readProof(trust *Trust, r io.Reader) (*seal.Proof, *Report, error) {
	file, err := io.ReadAll(io.LimitReader(r, MaxProofBytes))
	if err != nil {
		return nil, nil, err
	}
	if len(file) == MaxProofBytes {
		return nil, nil, seal.Invalidf(NoRecord, "the proof is over the limit of 1 GiB")
	}
	p, message, signature, err := seal.ParseProof(file)
	if err != nil {
		return nil, nil, err
	}
	anchors, report, err := verifyReceipts(trust, DocumentID{Owner: p.Owner, ID: p.Document}, p.Receipts)
	if err != nil {
		return nil, nil, err
	}
	summaries := map[int]seal.Summary{}
	for _, a := range anchors {
		summaries[a.Batch.Index] = summaryOf(a)
	}

	previous := NoRecord
	for i := range p.Records {
		d := &p.Records[i]
		anchored, ok := summaries[d.Batch]
		if !ok || d.Record <= previous {
			return nil, nil, seal.Invalidf(d.Record, "it is repeated, out of order or without a receipt")
		}
		if err := p.Check(d, anchored); err != nil {
			return nil, nil, err
		}
		for _, e := range d.Entities {
			report.Values = append(report.Values, Value{d.Record, e.Type, e.Path, e.Text})
		}
		previous = d.Record
	}
	if len(report.Values) == 0 {
		return nil, nil, seal.Invalidf(NoRecord, "the proof discloses nothing")
	}
	// This comes last because the checks above can name the record at fault.
	if report.Prover, err = trust.VerifySignature(p.Prover.Org, []byte(p.Prover.Certificate), message, signature); err != nil {
		return nil, nil, seal.Invalidf(NoRecord, "the proof was changed after it was made, or not made by a member: %v", err)
	}
	report.Kind, report.Offline, report.Records, report.Entities = "proof", true, len(p.Records), len(report.Values)
	return p, report, nil
}

// verifyProof also asks the ledger, which knows of erasures.
func (c *Client) verifyProof(ctx context.Context, trust *Trust, r io.Reader) (*Report, error) {
	p, report, err := readProof(trust, r)
	if err != nil {
		return nil, err
	}
	last := p.Records[len(p.Records)-1].Batch
	var page []chaincode.BatchStatus
	from := 0
	for i := range p.Records {
		d := &p.Records[i]
		if d.Batch < from || d.Batch >= from+len(page) {
			from = d.Batch
			if page, err = c.status(ctx, report.Document, from, min(chaincode.MaxCallBatches, max(last-from+1, 1))); err != nil {
				return nil, err
			}
		}
		status := &page[d.Batch-from]
		if err := p.Check(d, summaryOf(status.Anchor)); err != nil {
			return nil, err
		}
		if _, erased := slices.BinarySearch(status.Erased, d.Record); erased {
			report.Erased = report.Erased.add(d.Record)
		}
	}
	report.Offline = false
	return report, nil
}
