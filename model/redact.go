package model

import (
	"context"
	"io"

	"sealbook/internal/document"
)

// Redact writes a document in its own format, with a placeholder for each
// entity. done, unless it is nil, is told the number of each record written.
func (d *Detector) Redact(ctx context.Context, r *document.Reader, w io.Writer, done func(record int)) error {
	redactor := document.NewRedactor(w, r)
	for s, err := range d.Scan(ctx, r) {
		if err != nil {
			return err
		}
		if err := redactor.Write(s.Record, s.Entities); err != nil {
			return err
		}
		if done != nil {
			done(s.Record.Number)
		}
	}
	return redactor.Close()
}
