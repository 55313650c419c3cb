// Package report writes an auditor's reports, on verified files and on the
// ledger's log, as a page of HTML that needs no other file or as CSV.
package report

import (
	_ "embed"
	"encoding/csv"
	"errors"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode"

	"sealbook/client"
)

// A Format is a kind of report file, named by its extension.
type Format string

// The formats.
const (
	HTML Format = "html"
	CSV  Format = "csv"
)

// FormatOf returns the format that a file's name asks for.
func FormatOf(path string) (Format, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".html", ".htm":
		return HTML, nil
	case ".csv":
		return CSV, nil
	}
	return "", errors.New("a report's name must end in .html or .csv")
}

// Origin says who made a report and when. By is empty for an offline check.
type Origin struct {
	By   string
	Time time.Time
}

//go:embed report.html
var templateText string

var pages = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"when":     func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"list":     list[string],
		"parties":  parties,
		"count":    Count,
		"describe": Describe,
	}).Parse(templateText))
})

// heading is what the top of a page shows.
type heading struct {
	Title, Scope string
	Origin
}

// A sheet writes CSV that a spreadsheet shows as it is.
type sheet struct{ *csv.Writer }

func newSheet(w io.Writer, columns ...string) (sheet, error) {
	// Without this mark Excel takes UTF-8 for a local code page, and garbles Chinese.
	if _, err := io.WriteString(w, "\ufeff"); err != nil {
		return sheet{}, err
	}
	s := sheet{csv.NewWriter(w)}
	return s, s.Write(columns)
}

// row puts an apostrophe before each cell that a spreadsheet would run as a formula.
func (s sheet) row(cells ...string) error {
	for i, cell := range cells {
		visible := strings.TrimLeftFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) })
		if strings.IndexAny(visible, "=+-@＝＋－＠") == 0 || strings.IndexAny(cell, "\t\r\n") == 0 {
			cells[i] = "'" + cell
		}
	}
	return s.Write(cells)
}

func (s sheet) close() error {
	s.Flush()
	return s.Error()
}

// cell leaves a zero out, since most columns apply to only some rows.
func cell[T comparable](value T) string {
	var zero T
	if value == zero {
		return ""
	}
	if t, ok := any(value).(time.Time); ok {
		return t.UTC().Format(time.RFC3339)
	}
	return fmt.Sprint(value)
}

func list[T any](items []T) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = fmt.Sprint(item)
	}
	return strings.Join(texts, ", ")
}

func parties(ps []client.Party) string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.Org + " as " + p.Role
	}
	return list(texts)
}

// Count gives a number with its noun: "1 record", "2 records".
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
