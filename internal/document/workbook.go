package document

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"
)

// A workbook is an open XLSX file whose size and syntax have been checked.
type workbook struct {
	*excelize.File
	// budget is how much more the sheets may yield. A small file can name one
	// long string, or a far column, a million times.
	budget int64
	// mayBlankValues says that some number format, such as ";;;", shows nothing.
	mayBlankValues bool
}

func openWorkbook(s *source) (*workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(s.raw), int64(len(s.raw)))
	if err != nil {
		return nil, s.fail(ErrMalformed, "not an XLSX workbook, or a damaged one")
	}
	// archive/zip fails on a part that is longer than it claims, so the claims can be trusted.
	var size uint64
	isWorkbook := false
	for _, part := range archive.File {
		size += min(part.UncompressedSize64, maxDocumentBytes+1)
		isWorkbook = isWorkbook || strings.HasPrefix(part.Name, "xl") && strings.HasSuffix(part.Name, ".xml")
	}
	switch {
	case !isWorkbook:
		return nil, s.fail(ErrUnsupported, "a ZIP archive that is no XLSX workbook; unpack it, or save it as PDF, XLSX or text")
	case size > maxDocumentBytes || size > freeUnpackedBytes+maxPackingRatio*uint64(len(s.raw)) || len(archive.File) > maxParts:
		return nil, s.fail(ErrLimit, "the workbook unpacks to more than the limit of %d MiB, %d times its size or %d parts",
			maxDocumentBytes>>20, maxPackingRatio, maxParts)
	}
	w := &workbook{budget: freeUnpackedBytes + maxSheetExpansion*int64(size)}
	for _, part := range archive.File {
		if err := w.check(part, s); err != nil {
			return nil, err
		}
	}
	w.File, err = excelize.OpenReader(bytes.NewReader(s.raw), excelize.Options{
		// With equal limits excelize never spills a sheet into a temporary file.
		UnzipSizeLimit: maxDocumentBytes, UnzipXMLSizeLimit: maxDocumentBytes,
		ShortDatePattern: "yyyy-mm-dd", CultureInfo: excelize.CultureNameZhCN,
	})
	if err != nil || w.SheetCount == 0 {
		return nil, damagedWorkbook(s)
	}
	return w, nil
}

func damagedWorkbook(s *source) error { return s.fail(ErrMalformed, "the workbook is damaged") }

// check parses a part, because excelize takes bad XML for the end of a sheet.
func (w *workbook) check(part *zip.File, s *source) error {
	isXML := strings.HasSuffix(part.Name, ".xml") || strings.HasSuffix(part.Name, ".rels")
	if !isXML || strings.HasPrefix(part.Name, "customXml") || part.UncompressedSize64 == 0 {
		return nil
	}
	content, err := part.Open()
	if err != nil {
		return damagedWorkbook(s)
	}
	defer content.Close()
	inner := newSource(content, s.name)
	inner.size = int64(part.UncompressedSize64)
	if inner.readAll() != nil || inner.chooseEncoding("") != nil {
		return damagedWorkbook(s)
	}
	if strings.HasSuffix(part.Name, "styles.xml") {
		w.mayBlankValues = strings.Contains(inner.text, ";;") || strings.Contains(inner.text, `="&quot;&quot;"`)
	}
	if fault, ok := errors.AsType[*Error](checkXML(inner)); ok {
		return s.fail(fault.Kind, "a part of the workbook: %s", fault.Cause)
	}
	return nil
}

// A sheetRow is a row that is not blank.
type sheetRow struct {
	number int
	hidden bool
	cells  []string
	notes  []note
}

// A note is a comment on a cell of its row.
type note struct {
	column int
	text   string
}

// A sheetReader yields the rows of one sheet as they are shown.
type sheetReader struct {
	*workbook
	shown, stored *excelize.Rows
	notes         map[int][]note
	number        int
}

// cellCost is what even a blank cell counts against the budget.
const cellCost = 16

var errExpands = errors.New("over budget")

func (w *workbook) sheet(name string) (*sheetReader, error) {
	r := &sheetReader{workbook: w, notes: map[int][]note{}}
	comments, err := w.comments(name)
	if err != nil {
		return nil, err
	}
	for _, comment := range comments {
		column, row, err := excelize.CellNameToCoordinates(comment.Cell)
		if err != nil {
			return nil, err
		}
		text := comment.Text
		for _, run := range comment.Paragraph {
			text += run.Text
		}
		r.notes[row] = append(r.notes[row], note{column, text})
	}
	if r.shown, err = w.Rows(name); err == nil && w.mayBlankValues {
		r.stored, err = w.Rows(name)
	}
	return r, err
}

// comments keeps excelize from giving a chart sheet those of a worksheet.
func (w *workbook) comments(sheet string) ([]excelize.Comment, error) {
	if rows, err := w.Rows(sheet); err == nil && !rows.Next() {
		if _, err := w.GetSheetDimension(sheet); err != nil {
			return nil, nil
		}
	}
	return w.GetComments(sheet)
}

// next returns io.EOF after the last row.
func (r *sheetReader) next() (row sheetRow, err error) {
	for filled(row.cells) == 0 && len(row.notes) == 0 {
		r.number++
		row = sheetRow{number: r.number, notes: r.notes[r.number]}
		delete(r.notes, r.number)
		if r.shown != nil && r.shown.Next() {
			row.hidden = r.shown.GetRowOpts().Hidden
			if row.cells, err = r.cells(); err != nil {
				return row, err
			}
		} else if r.shown != nil && r.shown.Error() != nil {
			return row, r.shown.Error()
		} else if r.shown = nil; len(r.notes)+len(row.notes) == 0 {
			return row, io.EOF
		}
		r.budget--
		for _, cell := range row.cells {
			r.budget -= int64(max(len(cell), cellCost))
		}
		if r.budget < 0 {
			return row, errExpands
		}
	}
	return row, nil
}

func (r *sheetReader) cells() ([]string, error) {
	cells, err := r.shown.Columns()
	if err != nil || r.stored == nil || !r.stored.Next() {
		return cells, err
	}
	stored, err := r.stored.Columns(excelize.Options{RawCellValue: true})
	for i := range min(len(cells), len(stored)) {
		if !isBlank(cells[i]) {
			stored[i] = cells[i]
		}
	}
	return append(stored, cells[min(len(cells), len(stored)):]...), err
}

// properties gives those of the document's properties that people fill in.
func (w *workbook) properties() (named [][2]string) {
	if p, err := w.GetDocProps(); err == nil {
		named = [][2]string{{"author", p.Creator}, {"last modified by", p.LastModifiedBy}, {"title", p.Title},
			{"subject", p.Subject}, {"description", p.Description}, {"keywords", p.Keywords}}
	}
	if p, err := w.GetAppProps(); err == nil {
		named = append(named, [2]string{"company", p.Company})
	}
	return named
}
