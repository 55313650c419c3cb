// Package document reads business documents as records of fields that keep
// their byte positions, and writes them back with entities replaced.
//
// The records' Raw bytes, joined, are the file. Workbooks and PDF files are the
// exception: their records are a text rendering, and [Reader.Container] is the file.
package document

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"strings"
)

// The formats, as Options.Format takes them and Reader.Format reports them.
const (
	Text      = "text"
	JSON      = "json"
	JSONLines = "jsonl"
	CSV       = "csv"
	TSV       = "tsv"
	XML       = "xml"
	X12       = "x12"
	EDIFACT   = "edifact"
	XLSX      = "xlsx"
	PDF       = "pdf"
)

// Options override what a Reader works out for itself.
type Options struct {
	// Format is one of [Formats].
	Format string
	// Encoding names the encoding of a file without a byte-order mark.
	Encoding string
	// TextField is the path of the one field to read of each record, as plain text.
	TextField string
}

// A parser yields a format's records. It numbers a header 0 and all others 1.
type parser interface {
	next() (*Record, error)
}

var parsers = map[string]func(*builder) (parser, error){
	Text:      newTextParser,
	JSON:      newJSONParser,
	JSONLines: newJSONLinesParser,
	CSV:       func(b *builder) (parser, error) { return newDelimitedParser(b, ',') },
	TSV:       func(b *builder) (parser, error) { return newDelimitedParser(b, '\t') },
	XLSX:      newXLSXParser,
	PDF:       newPDFParser,
	XML:       newXMLParser,
	X12:       func(b *builder) (parser, error) { return x12.newParser(b), nil },
	EDIFACT:   func(b *builder) (parser, error) { return edifact.newParser(b), nil },
}

// Formats lists the formats that can be read.
func Formats() []string { return slices.Sorted(maps.Keys(parsers)) }

// A Reader yields the records of one document.
type Reader struct {
	format    string
	builder   *builder
	parser    parser
	container []byte
	started   bool
	count     int
	err       error
}

// NewReader recognises a document's format from its content and its name, which
// is empty or "-" for a stream. Faults of the document are of type [*Error].
func NewReader(r io.Reader, name string, opts Options) (*Reader, error) {
	if name == "" || name == "-" {
		name = "standard input"
	}
	s := newSource(r, name)
	format := strings.ToLower(opts.Format)
	format = cmp.Or(extensions["."+format], format)
	if format != "" && parsers[format] == nil {
		return nil, s.fail(ErrOption, "unknown format %q; the formats are %s", opts.Format, strings.Join(Formats(), ", "))
	}
	if err := s.read(chunkBytes); err != nil {
		return nil, err
	}
	reader := &Reader{format: format, builder: &builder{source: s, textField: opts.TextField}}
	err := reader.prepare(s, opts)
	if err == nil {
		reader.parser, err = parsers[reader.format](reader.builder)
	}
	if err != nil {
		return nil, err
	}
	return reader, nil
}

// prepare settles the format and readies the source for its parser.
func (r *Reader) prepare(s *source, opts Options) (err error) {
	if r.format == "" {
		if r.format, err = recogniseBinary(s); err != nil {
			return err
		}
	}
	if r.format == XLSX || r.format == PDF {
		err = s.readAll()
		r.container = s.raw
		return err
	}
	if err := s.chooseEncoding(opts.Encoding); err != nil {
		return err
	}
	if r.format == "" {
		if r.format, err = recogniseText(s); err != nil {
			return err
		}
	}
	if r.format != Text && s.eof && isBlank(s.text[s.bodyStart():]) {
		return s.errorAt(0, ErrMalformed, "the file is empty")
	}
	return nil
}

// Format is the document's format.
func (r *Reader) Format() string { return r.format }

// Encoding names the encoding of the records' Raw, as [Decode] takes it. It names two
// for EDI whose start does not settle the matter, since a header is sealed before the rest is read.
func (r *Reader) Encoding() string { return r.builder.label }

// Container is the original file if that is a workbook or a PDF, and else nil.
func (r *Reader) Container() []byte { return r.container }

// Next returns the next record, or io.EOF after the last. Records stay valid,
// and other goroutines may use them.
func (r *Reader) Next() (*Record, error) {
	if r.err != nil {
		return nil, r.err
	}
	rec, err := r.parser.next()
	if err != nil {
		r.err = err
		return nil, err
	}
	if b := r.builder; !r.started && rec.Number != 0 && !b.done() {
		rec.Preamble = rec.rawOffset(max(b.preamble, rec.encodingMark()))
	}
	if r.started = true; rec.Number != 0 {
		r.count++
		rec.Number = r.count
	}
	return rec, nil
}

// wholeParser yields the one record of a format that is read whole.
type wholeParser struct {
	*builder
	parse func() error
}

func (p *wholeParser) next() (*Record, error) {
	parse := p.parse
	if parse == nil {
		return nil, io.EOF
	}
	p.parse = nil
	if err := p.whole(); err != nil {
		return nil, err
	}
	if err := parse(); err != nil {
		return nil, err
	}
	return p.finish(len(p.text))
}

func newTextParser(b *builder) (parser, error) {
	return &wholeParser{b, func() error {
		b.addValue(b.verbatim(b.bodyStart(), len(b.text), plainForm), nil, "", "")
		return nil
	}}, nil
}
