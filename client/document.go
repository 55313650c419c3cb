package client

import (
	"bufio"
	"context"
	"io"
	"iter"

	"sealbook/internal/document"
	"sealbook/model"
)

// A Document is a file to read. Its format is recognised from its content and name.
type Document struct {
	Name    string
	Content io.Reader
	// Format and Encoding override what is recognised, as the flags of those names do.
	Format, Encoding string
}

func (d Document) reader() (*document.Reader, error) {
	return document.NewReader(d.Content, d.Name, document.Options{Format: d.Format, Encoding: d.Encoding})
}

// Detected is a record of a document with the entities that were found in it.
type Detected struct {
	Record   int
	Fields   []model.Field
	Entities []model.Entity
}

// Detect yields what Submit would seal in each record. It touches no ledger.
func (c *Client) Detect(ctx context.Context, doc Document) iter.Seq2[Detected, error] {
	return func(yield func(Detected, error) bool) {
		detector, r, err := c.read(doc)
		if err != nil {
			yield(Detected{}, err)
			return
		}
		for s, err := range detector.Scan(ctx, r) {
			if err != nil {
				yield(Detected{}, err)
				return
			}
			if !yield(Detected{s.Record.Number, s.Record.Fields, s.Entities}, nil) {
				return
			}
		}
	}
}

// Redact writes a document in its own format, with a placeholder for each entity.
// It touches no ledger. An entity that the detector misses stays in the output.
func (c *Client) Redact(ctx context.Context, doc Document, w io.Writer) error {
	detector, r, err := c.read(doc)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(w)
	if err := detector.Redact(ctx, r, buffered, nil); err != nil {
		return err
	}
	return buffered.Flush()
}

func (c *Client) read(doc Document) (*model.Detector, *document.Reader, error) {
	detector, err := c.detector()
	if err != nil {
		return nil, nil, err
	}
	r, err := doc.reader()
	return detector, r, err
}
