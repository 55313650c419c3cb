package document

import (
	"bufio"
	"cmp"
	"io"
	"slices"
	"strconv"

	"sealbook/internal/entity"
)

// A Redactor writes a document again with placeholders for its entities, in the
// same format and encoding. A PDF comes out as text.
type Redactor struct {
	out      *bufio.Writer
	workbook *workbookWriter // nil for other formats
}

// NewRedactor returns a Redactor for the records of r.
func NewRedactor(w io.Writer, r *Reader) *Redactor {
	redactor := &Redactor{out: bufio.NewWriterSize(w, 64<<10)}
	if r.format == XLSX {
		redactor.workbook = &workbookWriter{}
	}
	return redactor
}

// Write writes the next record. Its entities must not overlap.
func (r *Redactor) Write(rec *Record, entities []entity.Entity) error {
	if !slices.IsSortedFunc(entities, byPosition) {
		entities = slices.SortedFunc(slices.Values(entities), byPosition)
	}
	var names placeholders
	if r.workbook != nil {
		return r.workbook.write(rec, entities, &names)
	}
	at := 0
	for _, e := range entities {
		start, end, standIn := rec.Cut(e, names.of(e))
		// A bufio.Writer keeps its first error, and the last Write returns it.
		r.out.Write(rec.Raw[at:max(at, start)])
		r.out.Write(standIn)
		at = max(at, end)
	}
	_, err := r.out.Write(rec.Raw[at:])
	return err
}

// Close completes the output. It does not close the underlying writer.
func (r *Redactor) Close() error {
	if r.workbook != nil {
		if err := r.workbook.close(r.out); err != nil {
			return err
		}
	}
	return r.out.Flush()
}

func byPosition(a, b entity.Entity) int {
	return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Start, b.Start))
}

// placeholders numbers the values of each type within one record. Numbers start
// again with every record, so that they cannot link one row to another.
type placeholders struct {
	names  map[[2]string]string
	counts map[string]int
}

func (p *placeholders) of(e entity.Entity) string {
	if p.names == nil {
		p.names, p.counts = map[[2]string]string{}, map[string]int{}
	}
	key := [2]string{e.Type, e.Text}
	name, ok := p.names[key]
	if !ok {
		p.counts[e.Type]++
		name = "[" + e.Type + "_" + strconv.Itoa(p.counts[e.Type]) + "]"
		p.names[key] = name
	}
	return name
}
