package model

import (
	"context"
	"io"
	"iter"

	"sealbook/internal/document"
	"sealbook/internal/ordered"
)

// Scanned is a record of a document with its entities.
type Scanned struct {
	Record   *document.Record
	Entities []Entity
}

// Scan yields the records of a document in order, each with its entities. It
// detects on all cores and holds only a few batches at a time. It ends at the
// first error, after the records that came before the fault.
func (d *Detector) Scan(ctx context.Context, r *document.Reader) iter.Seq2[Scanned, error] {
	r.ScreenNames(d.DetectField)
	return func(yield func(Scanned, error) bool) {
		for batch, err := range ordered.Map(ctx, width(), batches(r), d.scanBatch) {
			if err != nil {
				yield(Scanned{}, err)
				return
			}
			for _, s := range batch {
				if !yield(s, nil) {
					return
				}
			}
		}
	}
}

func (d *Detector) scanBatch(ctx context.Context, batch []Scanned) ([]Scanned, error) {
	records := make([][]Field, len(batch))
	for i, s := range batch {
		records[i] = s.Record.Fields
	}
	found, err := d.detect(ctx, records)
	for i, entities := range found {
		batch[i].Entities = entities
	}
	return batch, err
}

// batches groups a document's records. The first batches are small, so that the first result comes at once.
func batches(r *document.Reader) iter.Seq2[[]Scanned, error] {
	return func(yield func([]Scanned, error) bool) {
		var batch []Scanned
		for size, limit := 0, 256; ; {
			record, err := r.Next()
			if err != nil {
				if (len(batch) == 0 || yield(batch, nil)) && err != io.EOF {
					yield(nil, err)
				}
				return
			}
			batch = append(batch, Scanned{Record: record})
			if size += len(record.Raw) + 1; size >= limit {
				if !yield(batch, nil) {
					return
				}
				batch, size, limit = nil, 0, min(2*limit, pieceSize)
			}
		}
	}
}
