package document

import (
	"golang.org/x/text/encoding"

	"sealbook/internal/entity"
)

// A Record is the unit that is detected, sealed and erased: a whole text, JSON
// or XML file, a table's row, a line of JSON Lines or an EDI message.
type Record struct {
	// Number counts from 1. A table's title and header come first as number 0,
	// so that they outlive the erasure of any row.
	Number int
	// Line is where Raw starts in the file; in a workbook, the row in its sheet.
	Line int
	// Raw is the record's share of the file. Do not change it.
	Raw []byte
	// Preamble is how many bytes at the start of Raw the records after it need too:
	// EDI's envelope headers, or UTF-16's byte-order mark. Only the first record has one.
	Preamble int
	// Fields are the values in the order of Raw, without blanks and structure.
	Fields []entity.Field

	text        string // Raw as UTF-8
	encoding    encoding.Encoding
	checkpoints []checkpoint
	places      []place // one a field
	anchors     []anchor
	reserved    string  // characters that are syntax inside a value
	layout      *layout // of a workbook's record
}

// A place is where a field is written in the record's text, and how.
type place struct {
	start, end int32
	// The field's anchors are anchors[firstAnchor:endAnchor].
	firstAnchor, endAnchor int32
	form                   form
}

// An anchor ties an offset into a field's text to one into the record's. There
// is one after each escape; between anchors the two texts run in step.
type anchor struct {
	field, record int32
	cdata         bool // whether a CDATA section is open from here
}

// A form is a way of writing a value that constrains what may replace it.
type form uint8

const (
	plainForm         form = iota
	numberForm             // a JSON number
	cellForm               // a table's cell, which must not become a formula
	markupForm             // XML character data
	commentForm            // an XML comment, which must not hold "--"
	elementNameForm        // in a start or end tag
	attributeNameForm      // which must differ from the element's other attributes
	fixedWidthForm         // an element of X12's ISA segment
	countedForm            // EDI binary data; the place starts at its length
)
