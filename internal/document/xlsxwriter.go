package document

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"sealbook/internal/entity"
)

const redactedColumnWidth = 20

// A workbookWriter builds a new workbook from redacted values. Nothing is copied
// from the original, which has too many places to hide a value in: formulas,
// cached results, pivot caches, links, names, drawings and unused shared strings.
type workbookWriter struct {
	file   *excelize.File
	rows   *excelize.StreamWriter
	sheets int
}

// errWorkbook stands for excelize's errors, which may quote a cell.
var errWorkbook = errors.New("the redacted workbook cannot be built: a sheet's name, a row or a comment is outside Excel's limits")

func (w *workbookWriter) write(rec *Record, entities []entity.Entity, names *placeholders) error {
	// Spots and entities are both in the order of the record's text.
	redacted := func(s spot) (text string, changed bool) {
		var out strings.Builder
		at := 0
		for ; len(entities) > 0 && int(rec.places[entities[0].Field].start) <= s.start; entities = entities[1:] {
			if e := entities[0]; int(rec.places[e.Field].start) == s.start {
				out.WriteString(s.text[at:max(at, e.Start)] + names.of(e))
				at = max(at, e.End)
			}
		}
		return out.String() + s.text[at:], at > 0
	}
	if sheet := rec.layout.sheet; sheet != nil {
		name, changed := redacted(*sheet)
		if changed { // brackets are not allowed there
			name = "Redacted sheet " + strconv.Itoa(w.sheets+1)
		}
		if w.startSheet(name, rec.layout.sheetHidden) != nil {
			return errWorkbook
		}
	}
	for _, row := range rec.layout.rows {
		if w.writeRow(row, redacted) != nil {
			return errWorkbook
		}
	}
	return nil
}

func (w *workbookWriter) startSheet(name string, hidden bool) (err error) {
	if w.file == nil {
		w.file = excelize.NewFile()
		err = errors.Join(w.file.SetSheetName("Sheet1", name), w.file.SetDocProps(&excelize.DocProperties{Creator: "Sealbook"}))
	} else if err = w.rows.Flush(); err == nil {
		_, err = w.file.NewSheet(name)
	}
	if err != nil {
		return err
	}
	// SetSheetVisible would load every sheet, and refuses to hide the first.
	if hidden {
		w.file.WorkBook.Sheets.Sheet[w.sheets].State = "hidden"
	} else if view := &w.file.WorkBook.BookViews.WorkBookView[0]; w.file.WorkBook.Sheets.Sheet[view.ActiveTab].State != "" {
		view.ActiveTab = w.sheets
	}
	w.sheets++
	width := float64(redactedColumnWidth)
	if err := w.file.SetSheetProps(name, &excelize.SheetPropsOptions{DefaultColWidth: &width}); err != nil {
		return err
	}
	w.rows, err = w.file.NewStreamWriter(name)
	return err
}

func (w *workbookWriter) writeRow(row rowLayout, redacted func(spot) (string, bool)) error {
	var cells []any
	for _, cell := range row.cells {
		text, _ := redacted(cell)
		cells = append(cells, make([]any, cell.column-len(cells))...)
		cells[cell.column-1] = cellValue(text)
	}
	if err := w.rows.SetRow("A"+strconv.Itoa(row.number), cells, excelize.RowOpts{Hidden: row.hidden}); err != nil {
		return err
	}
	for _, n := range row.notes {
		cell, err := excelize.CoordinatesToCellName(n.column, row.number)
		if err != nil {
			return err
		}
		text, _ := redacted(n)
		if err := w.file.AddComment(w.rows.Sheet, excelize.Comment{Cell: cell, Text: text}); err != nil {
			return err
		}
	}
	return nil
}

// cellValue keeps a plain number a number. All else is text, and so never a formula.
func cellValue(text string) any {
	number, err := strconv.ParseFloat(text, 64)
	if err == nil && len(text) <= 15 && strings.ContainsAny(text, "0123456789") && strconv.FormatFloat(number, 'f', -1, 64) == text {
		return number
	}
	return text
}

func (w *workbookWriter) close(out io.Writer) error {
	if w.file == nil {
		return nil
	}
	defer w.file.Close()
	if w.rows.Flush() != nil {
		return errWorkbook
	}
	return w.file.Write(out)
}
