package document

import (
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"sealbook/internal/document/fields"
)

// An xlsxParser renders a workbook as CSV, a record a row. Each sheet starts
// with a record of its name, title and header.
type xlsxParser struct {
	*builder
	book   *workbook
	sheets []string
	index  int // of the next sheet

	rows    *sheetReader
	ahead   []sheetRow // read to find the header
	table   *table
	prefix  string // of the sheet's paths
	lastRow int

	rendering strings.Builder
	layout    *layout
}

// A layout says where in the workbook a record's values belong.
type layout struct {
	// sheet is the name of the sheet that this record starts, if it starts one.
	sheet       *spot
	sheetHidden bool
	rows        []rowLayout
}

type rowLayout struct {
	number       int
	hidden       bool
	cells, notes []spot
}

// A spot is a value of a row, at a range of the record's text.
type spot struct {
	column     int
	text       string
	start, end int
}

func newXLSXParser(b *builder) (_ parser, err error) {
	defer guardWorkbook(b.source, &err)
	book, err := openWorkbook(b.source)
	if err != nil {
		return nil, err
	}
	b.reserved = `",`
	return &xlsxParser{builder: b, book: book, sheets: book.GetSheetList()}, nil
}

// guardWorkbook replaces excelize's errors, which quote the file, and its panics.
func guardWorkbook(s *source, err *error) {
	_, isOurs := (*err).(*Error)
	switch panicked := recover() != nil; {
	case *err == errExpands:
		*err = s.fail(ErrLimit, "the workbook's cells expand to more than the limit of %d times its unpacked size", maxSheetExpansion)
	case panicked || *err != nil && *err != io.EOF && !isOurs:
		*err = damagedWorkbook(s)
	}
}

func (p *xlsxParser) next() (rec *Record, err error) {
	defer guardWorkbook(p.source, &err)
	p.rendering.Reset()
	p.layout = &layout{}
	if p.rows != nil {
		if err := p.readAhead(1); err != nil {
			return nil, err
		}
	}
	if len(p.ahead) == 0 {
		return p.startSheet()
	}
	row := p.renderRow()
	p.render(p.rendering.String())
	p.table.afterGap = p.table.afterGap || row.number > p.lastRow+1
	p.lastRow = row.number
	p.table.addRow(p.builder, p.values(row), p.prefix)
	p.addNotes(row)
	return p.finishRecord(row.number)
}

func (p *xlsxParser) readAhead(n int) error {
	for len(p.ahead) < n {
		row, err := p.rows.next()
		if err == io.EOF {
			break
		} else if err != nil {
			return err
		}
		p.ahead = append(p.ahead, row)
	}
	return nil
}

func (p *xlsxParser) startSheet() (rec *Record, err error) {
	if p.index == len(p.sheets) {
		return nil, io.EOF
	}
	name := p.sheets[p.index]
	p.index++
	if p.rows, err = p.book.sheet(name); err != nil {
		return nil, err
	}
	if err := p.readAhead(sampleRows); err != nil {
		return nil, err
	}
	sample := make([][]string, len(p.ahead))
	for i, row := range p.ahead {
		sample[i] = row.cells
	}
	p.table, p.prefix = newTable(sample), "sheet "+strconv.Itoa(p.index)+"!"
	visible, err := p.book.GetSheetVisible(name)
	if err != nil {
		return nil, err
	}
	p.layout.sheetHidden = !visible
	return p.heading(name)
}

// heading makes the record of a sheet's name, title and header. The first one
// also holds the workbook's properties.
func (p *xlsxParser) heading(name string) (*Record, error) {
	var labels []string
	var properties []spot
	if p.index == 1 {
		for _, property := range p.book.properties() {
			if !isBlank(property[1]) {
				labels, properties = append(labels, property[0]), append(properties, p.renderLine(property[0], property[1]))
			}
		}
	}
	sheet := p.renderLine("sheet", name)
	p.layout.sheet = &sheet
	for range p.table.header + 1 {
		p.lastRow = p.renderRow().number
	}
	p.render(p.rendering.String())

	for i, property := range properties {
		p.addValue(p.valueOf(property), nil, "properties!"+labels[i], labels[i])
	}
	if familiarity := fields.Recognise(name); familiarity == fields.Known {
		p.prefix = name + "!"
	} else {
		p.addValue(p.valueOf(sheet), p.screenName(name, familiarity).rule, p.prefix+"name", "")
	}
	for i, row := range p.layout.rows {
		p.table.addHeading(p.builder, i, p.values(row), p.prefix)
		p.addNotes(row)
	}
	p.sawTextField = true
	rec, err := p.finishRecord(1)
	if err == nil && p.index == 1 {
		rec.Number = 0
	}
	return rec, err
}

func (p *xlsxParser) finishRecord(line int) (*Record, error) {
	p.line = line
	rec, err := p.finish(len(p.text))
	if err == nil {
		rec.layout = p.layout
	}
	return rec, err
}

// renderRow renders the next row, and a line for each of its comments.
func (p *xlsxParser) renderRow() rowLayout {
	row := p.ahead[0]
	p.ahead = p.ahead[1:]
	out := rowLayout{number: row.number, hidden: row.hidden}
	for i, cell := range row.cells {
		if i > 0 {
			p.rendering.WriteByte(',')
		}
		if cell != "" {
			out.cells = append(out.cells, p.renderValue(i+1, cell))
		}
	}
	p.rendering.WriteByte('\n')
	for _, n := range row.notes {
		s := p.renderLine("comment", n.text)
		s.column = n.column
		out.notes = append(out.notes, s)
	}
	p.layout.rows = append(p.layout.rows, out)
	return out
}

func (p *xlsxParser) renderLine(label, text string) spot {
	p.rendering.WriteString("# " + label + ",")
	defer p.rendering.WriteByte('\n')
	return p.renderValue(0, text)
}

func (p *xlsxParser) renderValue(column int, text string) spot {
	text = strings.ToValidUTF8(text, "\ufffd")
	quote := ""
	if strings.ContainsAny(text, "\",\r\n") {
		quote = `"`
	}
	start, escaped := p.rendering.Len()+len(quote), strings.ReplaceAll(text, `"`, `""`)
	p.rendering.WriteString(quote + escaped + quote)
	return spot{column, text, start, start + len(escaped)}
}

func (p *xlsxParser) valueOf(s spot) value { return p.quotedCell(s.start, s.end) }

func (p *xlsxParser) values(row rowLayout) []value {
	var values []value
	for _, cell := range row.cells {
		values = append(values, make([]value, cell.column-len(values))...)
		values[cell.column-1] = p.valueOf(cell)
	}
	return values
}

func (p *xlsxParser) addNotes(row rowLayout) {
	for _, n := range row.notes {
		cell, _ := excelize.CoordinatesToCellName(n.column, row.number) // they were read from such a name
		p.addValue(p.valueOf(n), nil, p.prefix+"comment on "+cell, "comment")
	}
}
