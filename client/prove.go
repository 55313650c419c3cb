package client

import (
	"context"
	"io"
	"slices"
	"strings"

	"sealbook/chaincode"
	"sealbook/internal/seal"
)

// ProveOptions say what a proof discloses.
type ProveOptions struct {
	// Types lists the entity types to disclose.
	Types []string
	// Records, if it is not empty, limits the proof to these records.
	Records []int
	// Purpose goes into the grant log, where every member can read it.
	Purpose string
}

// Prove returns a proof file that discloses the entities of some types and
// nothing of the others. The caller must be allowed those types. Anyone with
// the trust file can verify the proof.
func (c *Client) Prove(ctx context.Context, sealed io.ReadSeeker, opts ProveOptions) ([]byte, error) {
	if len(opts.Types) == 0 || slices.Contains(opts.Types, Body) {
		return nil, errorf(ErrArgument, "a proof needs at least one entity type, and cannot disclose the body")
	}
	o, err := c.Open(ctx, sealed, OpenOptions{Purpose: opts.Purpose, Types: opts.Types})
	if err != nil {
		return nil, err
	}
	for _, t := range opts.Types {
		if !slices.Contains(o.Types, t) {
			return nil, errorf(ErrDenied, "%s may not see %s in document %s", c.Identity(), t, o.Document)
		}
	}

	header := o.file.header.Digest()
	p := &seal.Proof{
		Owner: o.Document.Owner, Document: o.Document.ID, Header: header[:],
		Prover: seal.Prover{Org: c.Org(), Certificate: string(c.identity.Certificate())},
	}
	if p.Records, err = o.disclose(ctx, opts); err != nil {
		return nil, err
	}
	if len(p.Records) == 0 {
		return nil, errorf(ErrNotFound, "there is no %s to prove in document %s", strings.Join(opts.Types, " or "), o.Document)
	}
	if p.Receipts, err = c.receiptsFor(ctx, o.Document, p.Records); err != nil {
		return nil, err
	}
	file, err := p.Marshal(c.identity.Sign)
	if err == nil && len(file) >= MaxProofBytes {
		return nil, errorf(ErrArgument, "the proof would be over the limit of 1 GiB; prove fewer records")
	}
	return file, err
}

func (o *Opening) disclose(ctx context.Context, opts ProveOptions) ([]seal.Disclosure, error) {
	wanted := slices.Sorted(slices.Values(opts.Records))
	if err := o.file.has(wanted); err != nil {
		return nil, err
	}
	var disclosures []seal.Disclosure
	for b, err := range o.batches(ctx) {
		if err != nil {
			return nil, err
		}
		for i, r := range b.records {
			_, named := slices.BinarySearch(wanted, b.Records[i].Number)
			if named && r == nil {
				return nil, errorf(ErrErased, "record %d was erased by its owner", b.Records[i].Number)
			}
			if r == nil || (len(wanted) > 0 && !named) {
				continue
			}
			var entities []seal.Disclosed
			for position, e := range r.opened.Entities {
				if slices.Contains(opts.Types, e.Type) {
					entities = append(entities, seal.Disclosed{Type: e.Type, Path: e.Path, Text: e.Text, Position: position, Salt: e.Salt[:]})
				}
			}
			if len(entities) == 0 {
				continue
			}
			d, err := b.Disclose(b.index, i, entities)
			if err != nil {
				return nil, err
			}
			disclosures = append(disclosures, d)
		}
	}
	return disclosures, nil
}

// receiptsFor fetches receipts that cover the batches of the disclosures.
func (c *Client) receiptsFor(ctx context.Context, id DocumentID, disclosures []seal.Disclosure) ([][]byte, error) {
	var receipts [][]byte
	for len(disclosures) > 0 {
		from := disclosures[0].Batch
		last := from
		for len(disclosures) > 0 && disclosures[0].Batch < from+chaincode.MaxReceiptBatches {
			last, disclosures = disclosures[0].Batch, disclosures[1:]
		}
		receipt, err := c.receipt(ctx, id, from, last-from+1)
		if err != nil {
			return nil, err
		}
		receipts = append(receipts, receipt)
	}
	return receipts, nil
}
