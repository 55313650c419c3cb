package report

import (
	"cmp"
	"fmt"
	"io"
	"iter"

	"sealbook/chaincode"
	"sealbook/client"
)

// Log writes the entries that a query selected, one at a time. If they end in
// an error so does the report, and a page lacks its closing count.
func Log(w io.Writer, format Format, origin Origin, query client.LogQuery, entries iter.Seq2[client.LogEntry, error]) error {
	if format == CSV {
		return logSheet(w, entries)
	}
	if err := pages().ExecuteTemplate(w, "log-start", heading{"Ledger log", scope(query), origin}); err != nil {
		return err
	}
	n := 0
	for e, err := range entries {
		if err != nil {
			return err
		}
		if err := pages().ExecuteTemplate(w, "log-entry", e); err != nil {
			return err
		}
		n++
	}
	return pages().ExecuteTemplate(w, "log-end", n)
}

func logSheet(w io.Writer, entries iter.Seq2[client.LogEntry, error]) error {
	s, err := newSheet(w, "time", "block", "kind", "actor", "owner", "document", "records", "entities", "erased", "parties",
		"grant", "reader", "types", "purpose", "expires", "policy_version", "transaction")
	if err != nil {
		return err
	}
	for e, err := range entries {
		if err != nil {
			return err
		}
		if err := s.row(cell(e.Time), cell(e.Block), e.Kind, e.Actor, e.Owner, cell(e.Document), cell(e.Records), cell(e.Entities),
			list(e.Erased), parties(e.Parties), e.Grant, e.Reader, list(e.Types), e.Purpose, cell(e.Expires), cell(e.PolicyVersion), e.TxID); err != nil {
			return err
		}
	}
	return s.close()
}

// scope says which entries a query selects, so that no one takes a part of the log for the whole.
func scope(q client.LogQuery) string {
	var filters []string
	for _, f := range [][2]string{{"kind", q.Kind}, {"owner", q.Owner}, {"document", cell(q.Document)}, {"reader", q.Reader}, {"from cursor", q.Cursor}} {
		if f[1] != "" {
			filters = append(filters, f[0]+" "+f[1])
		}
	}
	if len(filters) == 0 {
		return "All entries, newest first."
	}
	return "Only the entries of " + list(filters) + "; newest first."
}

// Describe says in one line what an entry did, apart from who did it to which document.
func Describe(e client.LogEntry) string {
	switch e.Kind {
	case chaincode.KindAnchor:
		text := Count(e.Records, "record", "records") + ", " + Count(e.Entities, "entity hash", "entity hashes")
		if len(e.Parties) > 0 {
			text += ", for " + parties(e.Parties)
		}
		return text
	case chaincode.KindGrant:
		text := Count(len(e.Types), "type", "types") + ", grant " + cmp.Or(e.Grant, e.TxID)
		if e.Purpose != "" {
			text += fmt.Sprintf(", for %q", e.Purpose)
		}
		return text
	case chaincode.KindRevoke:
		return fmt.Sprintf("grant %s to %s", e.Grant, e.Reader)
	case chaincode.KindErase:
		if len(e.Erased) == 1 {
			return "record " + list(e.Erased)
		}
		return Count(e.Records, "record", "records")
	case chaincode.KindPolicy:
		return fmt.Sprintf("version %d of the policy of %s", e.PolicyVersion, e.Owner)
	}
	return ""
}
