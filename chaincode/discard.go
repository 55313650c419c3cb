package chaincode

import (
	"strconv"
	"strings"
)

// A submission that is abandoned between its two transactions leaves a deposit
// that no erasure reaches, since it has no anchor. These functions find and purge those.

// depositsPerPage bounds the deposits that one call of Unanchored looks at. A range brings their values too.
const depositsPerPage = 256

// A DepositPage lists those of a run of deposits that have no anchor, which may be none.
type DepositPage struct {
	Batches []BatchID `json:"batches"`
	// Next is empty on the last page.
	Next string `json:"next,omitempty"`
}

// Unanchored returns a page of the caller's organisation's deposits that have no
// anchor so far. The cursor is empty, or the Next of the page before.
func (*contract) Unanchored(tx *transaction, cursor string) (_ *DepositPage, err error) {
	defer tag(&err)
	owner := tx.caller.Org
	if err := tx.requirePeer(owner); err != nil {
		return nil, err
	}
	if cursor != "" && !madeOf(cursor, lowerAndDigits+"/") {
		return nil, refuse(ErrInvalid, "the cursor is not one that a page of deposits gave")
	}
	// Ids start with a hex digit, so all come before "g".
	prefix := seedsPrefix + owner + "/"
	rows, err := tx.stub.GetPrivateDataByRange(Collection(owner), prefix+cursor, prefix+"g")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	page := &DepositPage{Batches: []BatchID{}}
	for seen := 0; rows.HasNext(); seen++ {
		row, err := rows.Next()
		if err != nil {
			return nil, err
		}
		rest := strings.TrimPrefix(row.GetKey(), prefix)
		if seen == depositsPerPage {
			page.Next = rest
			break
		}
		batch, ok := firstDeposit(owner, rest)
		if !ok {
			continue
		}
		anchored, err := tx.anchored(batch)
		if err != nil {
			return nil, err
		}
		if !anchored {
			page.Batches = append(page.Batches, batch)
		}
	}
	return page, nil
}

// firstDeposit reads ID/INDEX/0. A later generation is an erasure's, so its batch is anchored.
func firstDeposit(owner, path string) (BatchID, bool) {
	id, rest, _ := strings.Cut(path, "/")
	index, err := strconv.Atoi(strings.TrimSuffix(rest, "/0"))
	batch := BatchID{DocumentID{owner, id}, index}
	return batch, err == nil && batch.validate() == nil
}

// Discard purges the deposits of those batches that have no anchor, and returns
// them. It conflicts with an Anchor of the same batch, so only one of the two
// commits. A discarded batch can be deposited again.
func (*contract) Discard(tx *transaction, batches []BatchID) (discarded []BatchID, err error) {
	defer tag(&err)
	if err := tx.requireOwnBatches(batches, "discard its deposits"); err != nil {
		return nil, err
	}
	if err := tx.requirePeer(tx.caller.Org); err != nil {
		return nil, err
	}
	collection := Collection(tx.peer.Org)
	for _, batch := range batches {
		anchored, err := tx.anchored(batch)
		if err != nil {
			return nil, err
		}
		deposit, err := tx.stub.GetPrivateDataHash(collection, seedsKey(batch, 0))
		if err != nil {
			return nil, err
		}
		if anchored || len(deposit) == 0 {
			continue
		}
		if err := tx.stub.PurgePrivateData(collection, seedsKey(batch, 0)); err != nil {
			return nil, err
		}
		discarded = append(discarded, batch)
	}
	if len(discarded) == 0 {
		return nil, refuse(ErrUnchanged, "none of those batches has a deposit without an anchor")
	}
	return discarded, nil
}

// anchored goes by the owner's countersignature alone, so that nothing which
// others do to the public state can have its seeds discarded.
func (tx *transaction) anchored(batch BatchID) (bool, error) {
	countersigned, err := tx.stub.GetPrivateDataHash(Collection(batch.Document.Owner), AnchorKey(batch))
	return len(countersigned) > 0, err
}
