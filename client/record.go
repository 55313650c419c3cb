package client

import (
	"sealbook/internal/document"
	"sealbook/internal/seal"
)

// A Value is an entity that was opened or disclosed.
type Value struct {
	Record int    `json:"record"`
	Type   string `json:"type"`
	Path   string `json:"path"`
	Text   string `json:"text"`
}

// A Record is what a reader may see of one record.
type Record struct {
	// Number counts from 1. A table's title and header, or EDI's envelope headers, come first as number 0.
	Number int

	opened   *seal.Opened
	encoding string
}

// Values returns the entities that the reader may see, in the document's order.
func (r *Record) Values() []Value {
	values := make([]Value, 0, len(r.opened.Entities))
	for i := range r.opened.Entities {
		if e := &r.opened.Entities[i]; e.Type != "" {
			values = append(values, Value{r.Number, e.Type, e.Path, e.Text})
		}
	}
	return values
}

// Sealed counts the entities that the reader may not see.
func (r *Record) Sealed() (n int) {
	for i := range r.opened.Entities {
		if r.opened.Entities[i].Type == "" {
			n++
		}
	}
	return n
}

// AppendBytes appends the record as the document has it, with a stand-in such
// as [MONEY] for each sealed entity. Without the body it appends nothing.
func (r *Record) AppendBytes(b []byte) []byte {
	for i, gap := range r.opened.Gaps {
		b = append(b, gap...)
		if i < len(r.opened.Entities) {
			b = append(b, r.opened.Entities[i].Raw...)
		}
	}
	return b
}

// Text is [Record.AppendBytes] as UTF-8, whatever the document's encoding.
func (r *Record) Text() string { return document.Decode(r.encoding, r.AppendBytes(nil)) }

// A Part is a stretch of a record, for display: the body, an entity of a Type,
// or the stand-in of a Sealed one.
type Part struct {
	Text   string `json:"text"`
	Type   string `json:"type,omitempty"`
	Sealed bool   `json:"sealed,omitempty"`
}

// Parts returns [Record.Text] cut at its entities. Without the body it returns nothing.
func (r *Record) Parts() (parts []Part) {
	decode := document.Decoder(r.encoding, r.AppendBytes(nil))
	for i, gap := range r.opened.Gaps {
		if len(gap) > 0 {
			parts = append(parts, Part{Text: decode(gap)})
		}
		if i < len(r.opened.Entities) {
			e := &r.opened.Entities[i]
			parts = append(parts, Part{decode(e.Raw), e.Type, e.Type == ""})
		}
	}
	return parts
}
