package client

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"slices"

	"sealbook/internal/document"
	"sealbook/internal/entity"
	"sealbook/internal/seal"
)

// WriteDocument writes the document as the reader may see it, which needs the
// body. whole reports that nothing was withheld or erased, and so that w has the
// original byte for byte. Otherwise sealed entities have stand-ins, erased
// records are left out, EDI's trailers count what is left, and a workbook or
// PDF comes as text.
func (o *Opening) WriteDocument(ctx context.Context, w io.Writer) (whole bool, err error) {
	if !o.HasBody() {
		return false, errorf(ErrDenied, "%s may see some entities of document %s, but not its body", o.client.Identity(), o.Document)
	}
	header := o.file.header
	seed := seal.NewOriginalSeed()
	whole = true
	var out []byte
	var mender *document.Mender
	if len(o.Erased) > 0 {
		mender = document.NewMender(header.Format)
	}
	for b, err := range o.batches(ctx) {
		if err != nil {
			return false, err
		}
		for _, r := range b.records {
			if whole = whole && r != nil && r.opened.Share != nil; whole && header.Original {
				seed.Add(r.opened.Share)
			}
			out = appendRecord(out, r, mender)
		}
		if header.Original {
			if b.records != nil {
				continue // only the end shows whether the rendering is needed
			}
			key, released := b.attachmentKey()
			if whole = whole && released; whole {
				if out, err = header.OpenOriginal(&b.Records[0], seed, key); err != nil {
					return false, err
				}
			}
		}
		if _, err := w.Write(out); err != nil {
			return false, err
		}
		out = out[:0]
	}
	if mender != nil {
		_, err = w.Write(mender.Close(nil))
	}
	return whole, err
}

// appendRecord appends a record, which is nil if it is erased, through the mender if there is one.
func appendRecord(out []byte, r *Record, mender *document.Mender) []byte {
	switch {
	case r != nil && mender != nil:
		return mender.Append(out, r.AppendBytes(nil))
	case r != nil:
		return r.AppendBytes(out)
	case mender != nil:
		mender.Skip()
	}
	return out
}

func (b openedBatch) attachmentKey() (key [seal.Size]byte, released bool) {
	if b.keys == nil {
		return key, false
	}
	keys, i := b.keys.Record(b.Records[0].Number), slices.Index(b.keys.Types, entity.Attachment)
	if keys == nil || i < 0 {
		return key, false
	}
	return keys[i], true
}

// VerifyOriginal is [Client.Verify] of a sealed file, and also checks that it
// holds exactly this original. Nothing public can be compared with a guess, so
// this opens the file: the caller must be allowed all of it, and a grant is logged.
func (c *Client) VerifyOriginal(ctx context.Context, sealed io.ReadSeeker, original io.Reader) (*Report, error) {
	trust, err := c.Trust(ctx)
	if err != nil {
		return nil, err
	}
	o, err := c.Open(ctx, sealed, OpenOptions{Purpose: "compare with the original"})
	if err != nil {
		return nil, err
	}
	report, err := o.file.report(trust)
	if err != nil {
		return nil, err
	}
	opened, given := sha256.New(), sha256.New()
	whole, err := o.WriteDocument(ctx, opened)
	switch {
	case err != nil:
		return nil, err
	case len(o.Erased) > 0:
		return nil, errorf(ErrErased, "it cannot be compared with an original after the erasure of %s", o.Erased)
	case !whole:
		return nil, errorf(ErrDenied, "%s may not see all of document %s, so cannot compare it with an original", c.Identity(), o.Document)
	}
	if _, err := io.Copy(given, original); err != nil {
		return nil, err
	}
	if !bytes.Equal(opened.Sum(nil), given.Sum(nil)) {
		return nil, seal.Invalidf(NoRecord, "the original differs from the document that was sealed")
	}
	return report, nil
}
