package report_test

import (
	"encoding/csv"
	"errors"
	"iter"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/internal/ordered"
	"sealbook/internal/report"
)

const markup = `<img src=x onerror="alert(1)">宁波`

var (
	noon     = time.Date(2026, 3, 12, 12, 0, 0, 0, time.UTC)
	origin   = report.Origin{By: "ann@audit", Time: noon}
	document = client.DocumentID{Owner: "org1", ID: "00ff"}
)

func grant(purpose string) iter.Seq2[client.LogEntry, error] {
	return ordered.Values([]client.LogEntry{{Kind: "grant", Block: 7, Time: noon, Actor: "bob@bank", Document: document, Purpose: purpose}})
}

func rows(t *testing.T, text string) (byColumn []map[string]string) {
	text, marked := strings.CutPrefix(text, "\ufeff")
	require.True(t, marked)
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	require.NoError(t, err)
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, cell := range line {
			row[lines[0][i]] = cell
		}
		byColumn = append(byColumn, row)
	}
	return byColumn
}

func TestCellsStayText(t *testing.T) {
	for purpose, want := range map[string]string{
		"=1+1": "'=1+1", "+44": "'+44", "-1": "'-1", "@SUM(A1)": "'@SUM(A1)", "  =1": "'  =1", "\u200b＝1": "'\u200b＝1", "\tx": "'\tx",
		"a=b, \"c\"\n货": "a=b, \"c\"\n货",
	} {
		var out strings.Builder
		require.NoError(t, report.Log(&out, report.CSV, origin, client.LogQuery{}, grant(purpose)))
		row := rows(t, out.String())[0]
		assert.Equal(t, []string{want, "2026-03-12T12:00:00Z", "org1/00ff", ""}, []string{row["purpose"], row["time"], row["document"], row["expires"]})
	}
}

func TestLogPageStatesItsScopeAndEscapesMarkup(t *testing.T) {
	var out strings.Builder
	require.NoError(t, report.Log(&out, report.HTML, origin, client.LogQuery{Kind: "grant", Reader: markup}, grant(markup)))
	assert.NotContains(t, out.String(), "<img")
	for _, want := range []string{"Only the entries of kind grant, reader &lt;img", "宁波", "by ann@audit", "End of report: 1 entry."} {
		assert.Contains(t, out.String(), want)
	}
}

func TestLogThatFailsIsNotClosed(t *testing.T) {
	down := errors.New("the peer is down")
	var out strings.Builder
	err := report.Log(&out, report.HTML, origin, client.LogQuery{}, func(yield func(client.LogEntry, error) bool) { yield(client.LogEntry{}, down) })
	assert.ErrorIs(t, err, down)
	assert.NotContains(t, out.String(), "End of report")
}

func TestVerdicts(t *testing.T) {
	verdicts := []report.Verdict{
		{File: "a.sealed", Report: &client.Report{Kind: "sealed", Document: document, Time: noon, Erased: client.Ranges{{From: 2, To: 4}}}},
		{File: markup, Report: &client.Report{Kind: "proof", Offline: true, Prover: "bob@bank", Values: []client.Value{{Text: markup}, {Text: "=2"}}}},
		{File: "c.sealed", Err: &client.VerifyError{Record: 3, Reason: "it differs"}},
		{File: "d.sealed", Err: client.ErrUnreachable},
	}
	var page, sheet strings.Builder
	require.NoError(t, report.Verdicts(&page, report.HTML, origin, verdicts))
	assert.NotContains(t, page.String(), "<img")
	for _, want := range []string{"2 of 4 files verified", "records 2-4", "Record 3 fails: it differs", "not known offline", "not checked"} {
		assert.Contains(t, page.String(), want)
	}

	require.NoError(t, report.Verdicts(&sheet, report.CSV, origin, verdicts))
	var got [][]string
	for _, row := range rows(t, sheet.String()) {
		got = append(got, []string{row["verdict"], row["failed_record"], row["erased"], row["value"]})
	}
	assert.Equal(t, [][]string{
		{"verified", "", "records 2-4", ""}, {"verified", "", "unknown", markup}, {"verified", "", "unknown", "'=2"},
		{"not verified", "3", "", ""}, {"not checked", "", "", ""},
	}, got)
}

func TestFormatOf(t *testing.T) {
	format, err := report.FormatOf("out/Audit.CSV")
	require.NoError(t, err)
	assert.Equal(t, report.CSV, format)
	_, err = report.FormatOf("audit.pdf")
	assert.ErrorContains(t, err, ".html or .csv")
}
