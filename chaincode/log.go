package chaincode

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// The log has no counter, which every transaction would fight over. An entry's
// position is its time, counted down so that a range gives the newest first,
// and its transaction. Each filter that can select the entry has an index key
// that ends in that position, so a page costs the same on a ledger of any size.

const (
	entryPrefix = "entry/"
	anyValue    = "*"
	// maxClockSkew is Fabric's own default, which a peer's configuration can drop.
	maxClockSkew = 15 * time.Minute
)

func logKinds() []string { return []string{KindAnchor, KindGrant, KindRevoke, KindErase, KindPolicy} }

func entryKey(owner, position string) string { return entryPrefix + owner + "/" + position }

// ParseEntryKey returns the owner and the transaction that a log entry's public key names.
func ParseEntryKey(key string) (owner, txID string, ok bool) {
	rest, ok := strings.CutPrefix(key, entryPrefix)
	owner, position, _ := strings.Cut(rest, "/")
	parts := strings.Split(position, "-")
	if !ok || len(parts) != 3 {
		return "", "", false
	}
	return owner, parts[1], true
}

// indexPrefix starts the index keys of one filter. Empty parts match anything.
func indexPrefix(owner, document, reader, kind string) string {
	return fmt.Sprintf("log/%s/%s/%s/%s/", cmp.Or(owner, anyValue), cmp.Or(document, anyValue), cmp.Or(url.PathEscape(reader), anyValue), kind)
}

// indexPrefixes lists the filters that select the entry.
func (e *Entry) indexPrefixes() []string {
	readers := []string{""}
	if _, org, ok := strings.Cut(e.Reader, "@"); ok {
		readers = append(readers, org, e.Reader)
	}
	var prefixes []string
	for _, reader := range readers {
		prefixes = append(prefixes, indexPrefix("", "", reader, e.Kind), indexPrefix(e.Owner, "", reader, e.Kind))
		if e.Document.ID != "" {
			prefixes = append(prefixes, indexPrefix(e.Owner, e.Document.ID, reader, e.Kind))
		}
	}
	return prefixes
}

func (e *Entry) position(n int) string {
	return fmt.Sprintf("%016x-%s-%04x", math.MaxInt64-e.Time.UnixNano(), e.TxID, n)
}

// countRecords leaves out of n records, the lowest of which is first, a table's header.
func countRecords(first, n int) int {
	if first == 0 {
		return n - 1
	}
	return n
}

// log completes the transaction's entries, writes them and makes them its event.
func (tx *transaction) log(kind, owner string, entries ...Entry) error {
	if tx.peer.Now().Sub(tx.time).Abs() > maxClockSkew {
		return refuse(ErrInvalid, "the client's clock and that of the peer of %s are more than %s apart", tx.peer.Org, maxClockSkew)
	}
	for n := range entries {
		e := &entries[n]
		e.Kind, e.Owner, e.Actor, e.TxID, e.Time = kind, owner, tx.caller.Name, tx.stub.GetTxID(), tx.time
		position := e.position(n)
		if err := tx.putOwned(owner, entryKey(owner, position), e); err != nil {
			return err
		}
		for _, prefix := range e.indexPrefixes() {
			if err := tx.put(owner, prefix+position, append([]byte{stateVersion}, owner...)); err != nil {
				return err
			}
		}
	}
	return tx.stub.SetEvent(kind, mustJSON(entries))
}

// An indexRow points from a filter to an entry. It is not countersigned, so it is a hint.
type indexRow struct{ prefix, position, owner string }

// Log returns a page of the log, in the order of the entries' times. Each entry
// is read by its key, so an endorsement's read set gives the entry's block.
func (*contract) Log(tx *transaction, query LogQuery) (_ *LogPage, err error) {
	defer tag(&err)
	if err := query.validate(); err != nil {
		return nil, err
	}
	after, err := base64.RawURLEncoding.DecodeString(query.Cursor)
	if err != nil || !utf8.Valid(after) {
		return nil, refuse(ErrInvalid, "the cursor is not one that a page of the log gave")
	}
	limit := cmp.Or(query.Limit, DefaultLogPage)
	var rows []indexRow
	for _, kind := range logKinds() {
		if query.Kind != "" && query.Kind != kind {
			continue
		}
		prefix := indexPrefix(cmp.Or(query.Document.Owner, query.Owner), query.Document.ID, query.Reader, kind)
		found, err := tx.indexRows(prefix, string(after), limit+1)
		if err != nil {
			return nil, err
		}
		rows = append(rows, found...)
	}
	slices.SortStableFunc(rows, func(a, b indexRow) int { return cmp.Compare(a.position, b.position) })
	page := new(LogPage)
	if len(rows) > limit {
		// A planted row may share a true one's position, so a page never ends between two such.
		last := rows[limit-1].position
		rows = slices.DeleteFunc(rows, func(row indexRow) bool { return row.position > last })
		page.Next = base64.RawURLEncoding.EncodeToString([]byte(last))
	}
	page.Entries, err = tx.entries(rows)
	return page, err
}

// indexRows reads up to count rows of one filter, from after a position.
func (tx *transaction) indexRows(prefix, after string, count int) ([]indexRow, error) {
	// Positions start with a hex digit, so all come before "g".
	iterator, _, err := tx.stub.GetStateByRangeWithPagination(prefix+after+"\x01", prefix+"g", int32(count), "")
	if err != nil {
		return nil, err
	}
	found, err := drain(iterator)
	rows := make([]indexRow, len(found))
	for i, row := range found {
		owner := strings.TrimPrefix(string(row.GetValue()), string(rune(stateVersion)))
		rows[i] = indexRow{prefix, strings.TrimPrefix(row.GetKey(), prefix), owner}
	}
	return rows, err
}

// entries reads the entries that rows point to, less any that their owner did not write there.
func (tx *transaction) entries(rows []indexRow) ([]Entry, error) {
	rows = slices.DeleteFunc(rows, func(row indexRow) bool { return ValidateOrg(row.owner) != nil })
	keys := make([]string, len(rows))
	for i, row := range rows {
		keys[i] = entryKey(row.owner, row.position)
	}
	values, err := tx.stub.GetMultipleStates(keys...)
	if err != nil {
		return nil, err
	}
	entries := []Entry{}
	for i, row := range rows {
		entry, err := decodeOwned[Entry](tx, row.owner, keys[i], values[i])
		// One organisation that countersigns nonsense must not hide the others' entries.
		if err != nil && !errors.Is(err, ErrTampered) {
			return nil, err
		}
		if entry != nil && entry.Owner == row.owner && slices.Contains(entry.indexPrefixes(), row.prefix) {
			entries = append(entries, *entry)
		}
	}
	return entries, nil
}

func (q *LogQuery) validate() error {
	const maxReaderBytes = 512
	switch {
	case q.Kind != "" && !slices.Contains(logKinds(), q.Kind):
		return refuse(ErrInvalid, "a log entry's kind is one of: %s", strings.Join(logKinds(), ", "))
	case q.Limit < 0 || q.Limit > MaxLogPage:
		return refuse(ErrInvalid, "a page of the log has 1 to %d entries", MaxLogPage)
	case len(q.Reader) > maxReaderBytes:
		return refuse(ErrInvalid, "a reader's name has at most %d bytes", maxReaderBytes)
	case q.Document != DocumentID{} && q.Owner != "" && q.Owner != q.Document.Owner:
		return refuse(ErrInvalid, "the document asked for has another owner than the one asked for")
	case q.Document != DocumentID{}:
		return q.Document.validate()
	case q.Owner != "":
		return ValidateOrg(q.Owner)
	}
	return nil
}
