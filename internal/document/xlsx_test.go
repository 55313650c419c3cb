package document

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/xuri/excelize/v2"

	"sealbook/internal/entity"
)

// testWorkbook hides "Holm" wherever a workbook can.
func testWorkbook(t testing.TB) string {
	f := excelize.NewFile()
	style := func(cell, format string) error {
		id, err := f.NewStyle(&excelize.Style{CustomNumFmt: &format})
		require.NoError(t, err)
		return f.SetCellStyle("Sheet1", cell, cell, id)
	}
	_, err := f.NewSheet("Holm GmbH")
	for _, err := range []error{
		err,
		f.SetSheetRow("Sheet1", "B2", &[]any{"Vendor", "Amount", "Date", "Line", "Note"}),
		f.SetSheetRow("Sheet1", "B3", &[]any{"Holm", 1234.5, time.Date(2026, 3, 4, 0, 0, 0, 0, time.UTC), 1, `=1+1 "Holm"`}),
		f.SetSheetRow("Sheet1", "B4", &[]any{"Acme", 77.7}),
		style("C3", `"$"#,##0.00`), style("D3", "dd/mm/yyyy"), style("C4", ";;;"),
		f.SetRowVisible("Sheet1", 4, false),
		f.SetCellFormula("Sheet1", "F4", `CONCAT("Holm")`),
		f.SetCellHyperLink("Sheet1", "B3", "mailto:Holm@example.com", "External"),
		f.SetHeaderFooter("Sheet1", &excelize.HeaderFooterOptions{OddHeader: "Holm"}),
		f.SetDefinedName(&excelize.DefinedName{Name: "Holm", RefersTo: "Sheet1!$B$3"}),
		f.AddComment("Sheet1", excelize.Comment{Cell: "B9", Author: "Holm", Text: "Ask Holm"}),
		f.SetDocProps(&excelize.DocProperties{Creator: "Holm"}),
		f.SetSheetRow("Holm GmbH", "A1", &[]any{"联系人", "电话"}),
		f.SetSheetRow("Holm GmbH", "A2", &[]any{"Holm", 13812345678}),
		f.SetSheetVisible("Holm GmbH", false),
	} {
		require.NoError(t, err)
	}
	file, err := f.WriteToBuffer()
	require.NoError(t, err)
	return file.String()
}

func unzip(t testing.TB, file string) map[string]string {
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	require.NoError(t, err)
	parts := map[string]string{}
	for _, part := range archive.File {
		content, err := part.Open()
		require.NoError(t, err)
		data, err := io.ReadAll(content)
		require.NoError(t, err)
		parts[part.Name] = string(data)
	}
	return parts
}

// withSheet replaces the first sheet of a workbook's parts.
func withSheet(t testing.TB, parts map[string]string, rows string) string {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, content := range parts {
		if name == "xl/worksheets/sheet1.xml" {
			content = "<worksheet><sheetData>" + rows + "</sheetData></worksheet>"
		}
		w, err := archive.Create(name)
		require.NoError(t, err)
		_, err = io.WriteString(w, content)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return file.String()
}

func TestWorkbook(t *testing.T) {
	r, records := read(t, "", testWorkbook(t), Options{})
	assert.Equal(t, XLSX, r.Format())
	assert.Equal(t, []string{"ORGANIZATION Holm", "MONEY $1,234.50", "DATE_TIME 04/03/2026", "ORGANIZATION Acme", "MONEY 77.7",
		"PERSON Holm", "PHONE_NUMBER 13812345678"}, found(records))
	assert.Equal(t, `,Holm,"$1,234.50",04/03/2026,1,"=1+1 ""Holm"""`+"\n", string(records[1].Raw))
	assert.Equal(t, entity.Field{Path: "Sheet1!comment on B9", Text: "Ask Holm", Label: "comment"}, records[3].Fields[0])
	assert.Equal(t, "sheet 2!联系人", records[5].Fields[0].Path)

	redacted := redact(t, r, records, finding("Holm"))
	for name, content := range unzip(t, redacted) {
		assert.NotContains(t, content, "Holm", name)
		assert.NotContains(t, content, "<f>", name)
	}
	f, err := excelize.OpenReader(strings.NewReader(redacted))
	require.NoError(t, err)
	rows, err := f.GetRows("Sheet1")
	require.NoError(t, err)
	assert.Equal(t, []string{"", "[X_1]", "$1,234.50", "04/03/2026", "1", `=1+1 "[X_1]"`}, rows[2])
	comments, err := f.GetComments("Sheet1")
	require.NoError(t, err)
	assert.Equal(t, "Ask [X_1]", comments[0].Text)
	visible, err := f.GetSheetVisible("Redacted sheet 2")
	require.NoError(t, err)
	assert.False(t, visible)
}

func TestFaultyWorkbooks(t *testing.T) {
	parts := unzip(t, testWorkbook(t))
	parts["xl/sharedStrings.xml"] = `<sst xmlns="` + excelize.NameSpaceSpreadSheet.Value + `"><si><t>` + strings.Repeat("x", 30_000) + "</t></si></sst>"
	for rows, kind := range map[string]error{
		`<row r="1"><c r="A1"><v>secret</c></row>`:                 ErrMalformed,
		`<row r="1"><c r="secret"><v>1</v></c></row>`:              ErrMalformed,
		strings.Repeat(" ", 2*freeUnpackedBytes):                   ErrLimit,
		strings.Repeat("<a>", maxDepth):                            ErrLimit,
		strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 10_000): ErrLimit,
	} {
		_, _, err := tryRead("a.xlsx", withSheet(t, parts, rows), Options{})
		if assert.ErrorIs(t, err, kind, "%.40s", rows) {
			assert.NotContains(t, err.Error(), "secret")
		}
	}
}
