package report

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"sealbook/client"
)

// A Verdict is what verifying one file gave: a report or an error.
type Verdict struct {
	File   string
	Report *client.Report
	Err    error
}

// The outcomes of a [Verdict].
const (
	Verified    = "verified"
	NotVerified = "not verified"
	NotChecked  = "not checked"
)

// Outcome tells a file that failed from one that could not be checked at all.
func (v Verdict) Outcome() string {
	switch {
	case v.Err == nil:
		return Verified
	case errors.Is(v.Err, client.ErrNotVerified):
		return NotVerified
	}
	return NotChecked
}

// Failure returns why a file did not pass. Its Record is [client.NoRecord] unless one is at fault.
func (v Verdict) Failure() *client.VerifyError {
	if failure, ok := errors.AsType[*client.VerifyError](v.Err); ok || v.Err == nil {
		return failure
	}
	return &client.VerifyError{Record: client.NoRecord, Reason: v.Err.Error()}
}

// Verdicts writes a report on some files. It shows the values that a proof discloses.
func Verdicts(w io.Writer, format Format, origin Origin, verdicts []Verdict) error {
	if format == CSV {
		return verdictSheet(w, verdicts)
	}
	passed := 0
	for _, v := range verdicts {
		if v.Err == nil {
			passed++
		}
	}
	summary := fmt.Sprintf("%d of %s verified.", passed, Count(len(verdicts), "file", "files"))
	return pages().ExecuteTemplate(w, "verdicts", struct {
		Heading  heading
		Verdicts []Verdict
	}{heading{"Verification report", summary, origin}, verdicts})
}

var verdictColumns = []string{
	"file", "verdict", "reason", "failed_record", "kind", "document", "anchored_by", "anchored_at", "endorsers", "parties",
	"records", "entities", "erased", "checked_against", "transaction", "prover", "record", "type", "path", "value",
}

// verdictSheet has a row for each file or, of a proof, for each of its values.
func verdictSheet(w io.Writer, verdicts []Verdict) error {
	s, err := newSheet(w, verdictColumns...)
	if err != nil {
		return err
	}
	for _, v := range verdicts {
		for _, cells := range v.rows() {
			if err := s.row(append(cells, make([]string, len(verdictColumns)-len(cells))...)...); err != nil {
				return err
			}
		}
	}
	return s.close()
}

func (v Verdict) rows() (rows [][]string) {
	if f := v.Failure(); f != nil {
		cells := []string{v.File, v.Outcome(), f.Reason}
		if f.Record != client.NoRecord {
			cells = append(cells, strconv.Itoa(f.Record))
		}
		return [][]string{cells}
	}
	r, erased, against := v.Report, "", "ledger"
	if r.Offline {
		erased, against = "unknown", "trust file"
	} else if len(r.Erased) > 0 {
		erased = r.Erased.String()
	}
	cells := []string{
		v.File, v.Outcome(), "", "", r.Kind, r.Document.String(), r.Submitter, cell(r.Time), list(r.Endorsers), parties(r.Parties),
		strconv.Itoa(r.Records), strconv.Itoa(r.Entities), erased, against, r.TxID, r.Prover,
	}
	if len(r.Values) == 0 {
		return [][]string{cells}
	}
	for _, value := range r.Values {
		rows = append(rows, slices.Concat(cells, []string{strconv.Itoa(value.Record), value.Type, value.Path, value.Text}))
	}
	return rows
}
