package chaincode

import (
	"bytes"
	"crypto/sha256"
	"slices"
)

// Anchor publishes batches whose seeds have been deposited. Their packed hashes
// come in the transient field: as arguments they would be in the block twice.
// A batch that has an equal anchor already is left alone.
func (*contract) Anchor(tx *transaction, anchors []Anchor) (err error) {
	defer tag(&err)
	batches := make([]BatchID, len(anchors))
	for i := range anchors {
		batches[i] = anchors[i].Batch
	}
	hashes, err := tx.payloads(batches, "anchor its documents")
	if err != nil {
		return err
	}
	existing, err := tx.anchors(batches)
	if err != nil {
		return err
	}
	var entries []Entry // one for each document
	for i := range anchors {
		anchor := &anchors[i]
		if err := anchor.validate(); err != nil {
			return err
		}
		if existing[i] != nil {
			if !anchor.sameContent(existing[i]) {
				return refuse(ErrExists, "%s has been anchored with other content", anchor.Batch)
			}
			continue
		}
		if err := tx.anchor(anchor, hashes[i]); err != nil {
			return err
		}
		at := slices.IndexFunc(entries, func(e Entry) bool { return e.Document == anchor.Batch.Document })
		if at < 0 {
			at = len(entries)
			entries = append(entries, Entry{Document: anchor.Batch.Document, Parties: anchor.Parties})
		}
		entries[at].Records += countRecords(anchor.First, anchor.Records)
		entries[at].Entities += anchor.Entities
	}
	if len(entries) == 0 {
		return refuse(ErrUnchanged, "every batch has been anchored")
	}
	return tx.log(KindAnchor, tx.caller.Org, entries...)
}

func (tx *transaction) anchor(anchor *Anchor, hashes []byte) error {
	batch, owner := anchor.Batch, anchor.Batch.Document.Owner
	if !anchor.Covers(hashes) {
		return refuse(ErrInvalid, "the hashes of %s do not match its count and digest", batch)
	}
	deposit, err := tx.stub.GetPrivateDataHash(Collection(owner), seedsKey(batch, 0))
	if err != nil {
		return err
	}
	if len(deposit) == 0 {
		return refuse(ErrNotFound, "%s has no deposit", batch)
	}
	// The anchor's digest stands in for a countersignature of the hashes.
	if err := tx.put(owner, hashesKey(batch), append([]byte{stateVersion}, hashes...)); err != nil {
		return err
	}
	anchor.Submitter, anchor.TxID, anchor.Time = tx.caller.Name, tx.stub.GetTxID(), tx.time
	return tx.putOwned(owner, AnchorKey(batch), anchor)
}

// Covers reports whether hashes are the packed entity hashes of the anchor's batch.
func (a *Anchor) Covers(hashes []byte) bool {
	digest := sha256.Sum256(hashes)
	return len(hashes) == a.Entities*HashSize && bytes.Equal(digest[:], a.HashesDigest)
}

// sameContent compares all that the client chose.
func (a *Anchor) sameContent(b *Anchor) bool {
	return a.Batch == b.Batch && a.Batches == b.Batches && a.First == b.First && a.Records == b.Records &&
		a.Entities == b.Entities && bytes.Equal(a.HashesDigest, b.HashesDigest) && bytes.Equal(a.Root, b.Root) &&
		slices.Equal(a.Parties, b.Parties) && a.ShareBody == b.ShareBody
}

// Anchors returns the anchors of count batches of a document, or of all from
// there to its end if that is fewer. It reads nothing that can change, so every
// peer gives the same answer: endorsed, that answer is a receipt.
func (*contract) Anchors(tx *transaction, owner, id string, from, count int) (_ []Anchor, err error) {
	defer tag(&err)
	return tx.anchorRun(BatchID{DocumentID{owner, id}, from}, count, MaxReceiptBatches)
}

// Status returns what Anchors does, with the records erased since.
func (*contract) Status(tx *transaction, owner, id string, from, count int) (_ []BatchStatus, err error) {
	defer tag(&err)
	first := BatchID{DocumentID{owner, id}, from}
	anchors, err := tx.anchorRun(first, count, MaxCallBatches)
	if err != nil {
		return nil, err
	}
	erased, err := tx.erased(first, len(anchors))
	if err != nil {
		return nil, err
	}
	statuses := make([]BatchStatus, len(anchors))
	for i, anchor := range anchors {
		statuses[i] = BatchStatus{anchor, erased[i]}
	}
	return statuses, nil
}

// Hashes returns a batch's packed entity hashes, as bytes and not as JSON.
func (*contract) Hashes(tx *transaction, owner, id string, index int) (_ string, err error) {
	defer tag(&err)
	anchor, err := tx.requireAnchor(BatchID{DocumentID{owner, id}, index})
	if err != nil {
		return "", err
	}
	value, err := tx.stub.GetState(hashesKey(anchor.Batch))
	if err != nil {
		return "", err
	}
	hashes := bytes.TrimPrefix(value, []byte{stateVersion})
	if !anchor.Covers(hashes) {
		return "", refuse(ErrTampered, "the ledger's hashes of %s do not match its anchor", anchor.Batch)
	}
	return string(hashes), nil
}

func (tx *transaction) anchorRun(first BatchID, count, limit int) ([]Anchor, error) {
	if count < 1 || count > limit {
		return nil, refuse(ErrInvalid, "this call takes 1 to %d batches", limit)
	}
	head, err := tx.requireAnchor(first)
	if err != nil {
		return nil, err
	}
	var batches []BatchID
	for index := first.Index + 1; index < min(first.Index+count, head.Batches); index++ {
		batches = append(batches, BatchID{first.Document, index})
	}
	rest, err := tx.anchors(batches)
	if err != nil {
		return nil, err
	}
	run := []Anchor{*head}
	for i, anchor := range rest {
		if anchor == nil {
			return nil, notAnchored(batches[i])
		}
		run = append(run, *anchor)
	}
	return run, nil
}

func (tx *transaction) requireAnchor(batch BatchID) (*Anchor, error) {
	if err := batch.validate(); err != nil {
		return nil, err
	}
	anchor, err := getOwned[Anchor](tx, batch.Document.Owner, AnchorKey(batch))
	if err == nil && anchor == nil {
		return nil, notAnchored(batch)
	}
	return anchor, err
}

func notAnchored(batch BatchID) error {
	return refuse(ErrNotFound, "%s is not anchored on this ledger", batch)
}

// anchors reads the anchors of batches in one trip to the peer, with nil for each that has none.
func (tx *transaction) anchors(batches []BatchID) ([]*Anchor, error) {
	keys := make([]string, len(batches))
	for i, batch := range batches {
		keys[i] = AnchorKey(batch)
	}
	values, err := tx.stub.GetMultipleStates(keys...)
	if err != nil {
		return nil, err
	}
	anchors := make([]*Anchor, len(batches))
	for i, value := range values {
		if anchors[i], err = decodeOwned[Anchor](tx, batches[i].Document.Owner, keys[i], value); err != nil {
			return nil, err
		}
	}
	return anchors, nil
}
