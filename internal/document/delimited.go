package document

import (
	"errors"
	"io"
	"strings"
)

// A delimitedParser reads CSV and its kin, a record a row.
type delimitedParser struct {
	*builder
	separator byte
	table     *table
	cells     []value
	started   bool
}

// errShort says that the window ends before the record does.
var errShort = errors.New("window too short")

func newDelimitedParser(b *builder, usual byte) (parser, error) {
	p := &delimitedParser{builder: b}
	for {
		rows := p.chooseSeparator(usual)
		if len(rows) >= maxTitleRows || b.eof || len(b.raw) >= maxRecordBytes/8 && len(rows) > 0 || len(b.raw) > maxRecordBytes {
			p.table, b.reserved = newTable(rows), `"`+string(p.separator)
			return p, nil
		}
		if err := b.grow("a row"); err != nil {
			return nil, err
		}
	}
}

func (p *delimitedParser) next() (*Record, error) {
	for !p.done() {
		read, isHeading := p.row, !p.started && p.table.header >= 0
		if isHeading {
			read = p.heading
		}
		end, err := read()
		if err == nil {
			rec, err := p.finish(end)
			if err == nil && isHeading {
				rec.Number = 0
			}
			p.started = true
			return rec, err
		}
		if err != errShort {
			return nil, err
		}
		p.reset()
		if err := p.grow("a row (is a quote left open?)"); err != nil {
			return nil, err
		}
	}
	return nil, io.EOF
}

// heading reads the title and the header.
func (p *delimitedParser) heading() (end int, err error) {
	_, end = p.excelHint()
	for i := 0; i <= p.table.header; i++ {
		if end, err = p.scanFullRow(end); err != nil {
			return 0, err
		}
		p.table.addHeading(p.builder, i, p.cells, "")
	}
	p.sawTextField = true
	return end, nil
}

func (p *delimitedParser) row() (end int, err error) {
	start := 0
	if !p.started {
		_, start = p.excelHint()
	}
	if end, err = p.scanFullRow(start); err != nil {
		return 0, err
	}
	p.table.addRow(p.builder, p.cells, "")
	if countLines(p.text[p.cells[len(p.cells)-1].end:end]) > 1 {
		p.table.afterGap = true
	}
	// A stray separator shifts values under the wrong headers, where they would be missed.
	if width := p.table.width; width > 0 && len(p.cells) > width && filled(texts(p.cells[width:])) > 0 {
		return 0, p.malformed(int(p.cells[0].start), "the row has %d cells but the header has %d; put quotes around values that hold %q",
			len(p.cells), width, p.separator)
	}
	return end, nil
}

// scanFullRow reads a row with the blank rows around it.
func (p *delimitedParser) scanFullRow(at int) (end int, err error) {
	if end, err = p.scanRow(p.skipBlankRows(at)); err != nil {
		return 0, err
	}
	end = p.skipBlankRows(end)
	if !p.eof && p.skipBlanks(end) == len(p.text) {
		return 0, errShort
	}
	return end, nil
}

// skipBlanks passes the spaces, separators and empty quotes at the start of a line.
func (p *delimitedParser) skipBlanks(i int) int {
	for text := p.text; i < len(text) && text[i] != '\n'; i++ {
		if strings.HasPrefix(text[i:], `""`) && (i+2 == len(text) || text[i+2] != '"') {
			i++
		} else if c := text[i]; c != ' ' && c != '\t' && c != p.separator {
			break
		}
	}
	return i
}

func (p *delimitedParser) skipBlankRows(at int) int {
	for {
		switch i := p.skipBlanks(at); {
		case i == len(p.text) && p.eof:
			return i
		case i == len(p.text) || p.text[i] != '\n' && p.text[i] != '\r':
			return at
		default:
			at = i + 1
		}
	}
}

// scanRow reads a row into p.cells and returns the offset of its line end.
func (p *delimitedParser) scanRow(at int) (int, error) {
	text := p.text
	p.cells = p.cells[:0]
	for {
		cell, end, err := p.scanCell(at)
		if err != nil {
			return 0, err
		}
		if p.cells = append(p.cells, cell); len(p.cells) > maxColumns {
			return 0, p.errorAt(at, ErrLimit, "the row has more cells than the limit of %d", maxColumns)
		}
		if end == len(text) && !p.eof {
			return 0, errShort
		}
		if end == len(text) || text[end] == '\n' || text[end] == '\r' {
			return end, nil
		}
		at = end + 1
	}
}

func (p *delimitedParser) endsCell(i int) bool {
	return i == len(p.text) || p.text[i] == p.separator || p.text[i] == '\n' || p.text[i] == '\r'
}

func (p *delimitedParser) skipSpaces(i int) int {
	for i < len(p.text) && p.text[i] == ' ' {
		i++
	}
	return i
}

func (p *delimitedParser) scanCell(at int) (cell value, end int, err error) {
	// The space after a separator is no part of the value.
	if at = p.skipSpaces(at); at < len(p.text) && p.text[at] == '"' {
		closing := closingQuote(p.text, at+1)
		if closing < 0 && !p.eof {
			return value{}, 0, errShort
		}
		if end = p.skipSpaces(closing + 1); closing >= 0 && p.endsCell(end) {
			return p.quotedCell(at+1, closing), end, nil
		}
		switch {
		case p.separator == '\t': // many programs write tabs and never quote
		case closing < 0:
			return value{}, 0, p.malformed(at, "a quote is opened and never closed")
		default:
			return value{}, 0, p.malformed(at, "text follows a quoted value; a quote is left open, or one inside the value is not doubled")
		}
	}
	for end = at; !p.endsCell(end); end++ {
	}
	return p.verbatim(at, end, cellForm), end, nil
}

// quotedCell decodes what stands between a cell's quotes.
func (b *builder) quotedCell(start, end int) value {
	return b.unescape(start, end, cellForm, `"`, func(string) (string, int) { return `"`, 2 })
}

// closingQuote finds the first quote that is not doubled, or -1.
func closingQuote(text string, at int) int {
	for {
		i := strings.IndexByte(text[at:], '"')
		if i < 0 {
			return -1
		}
		if at += i + 1; at == len(text) || text[at] != '"' {
			return at - 1
		}
		at++
	}
}
