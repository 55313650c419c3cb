package chaincode

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
)

// A tombstone says that records of one batch are released to no one. Each
// erasure has a key of its own, so erasures in one batch do not conflict.
type tombstone struct {
	Batch   int   `json:"batch"`
	Records []int `json:"records"`
}

// Erase writes the tombstone of some records of a batch, or of all if none is
// named. It takes effect at once; Shred then removes the seeds.
func (*contract) Erase(tx *transaction, batch BatchID, records []int) (err error) {
	defer tag(&err)
	anchor, records, err := tx.erasable(batch, records)
	if err != nil {
		return err
	}
	owner := batch.Document.Owner
	key := fmt.Sprintf("%s/%x", tombstonePrefix(batch), sha256.Sum256(mustJSON(records)))
	earlier, err := getOwned[tombstone](tx, owner, key)
	if err != nil {
		return err
	}
	if earlier != nil {
		return refuse(ErrUnchanged, "those records have been erased")
	}
	if err := tx.putOwned(owner, key, tombstone{batch.Index, records}); err != nil {
		return err
	}
	entry := Entry{Document: batch.Document, Records: countRecords(records[0], len(records))}
	if len(records) < anchor.Records {
		entry.Erased = records
	}
	return tx.log(KindErase, owner, entry)
}

// Shred rewrites a deposit without the seeds of any erased record, and purges
// the old one. The new deposit has a new key, since a purge takes all versions
// of its key, and one transaction does both, so the other records stay readable.
//
// The caller names the records that it waits for. Without them, a peer that has
// not yet seen their tombstone would report that nothing is left to do.
func (*contract) Shred(tx *transaction, batch BatchID, records []int) (err error) {
	defer tag(&err)
	anchor, records, err := tx.erasable(batch, records)
	if err != nil {
		return err
	}
	if err := tx.requirePeer(batch.Document.Owner); err != nil {
		return err
	}
	erased, err := tx.erasedIn(batch)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(records, func(r int) bool { return !contains(erased, r) }) {
		return refuse(ErrNotFound, "those records of %s have no tombstone", batch)
	}
	wrapped, generation, err := tx.currentDeposit(batch)
	if err != nil {
		return err
	}
	if len(wrapped) == 0 {
		return errShredded
	}
	collection := Collection(tx.peer.Org)
	if len(erased) < anchor.Records {
		if wrapped, err = tx.rewrap(anchor, wrapped, records, erased); err != nil {
			return err
		}
		if err := tx.stub.PutPrivateData(collection, seedsKey(batch, generation+1), wrapped); err != nil {
			return err
		}
	}
	if err := tx.stub.PutPrivateData(collection, generationKey(batch), []byte(strconv.Itoa(generation+1))); err != nil {
		return err
	}
	return tx.stub.PurgePrivateData(collection, seedsKey(batch, generation))
}

var errShredded error = &refusal{ErrUnchanged, "those seeds are gone"}

// rewrap returns a deposit with zeros for the erased seeds, unless the awaited ones are zeros already.
func (tx *transaction) rewrap(anchor *Anchor, wrapped []byte, awaited, erased []int) ([]byte, error) {
	seeds, keyring, err := tx.unwrap(anchor, wrapped)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(awaited, func(r int) bool { return [SeedSize]byte(seeds.seed(anchor, r)) != [SeedSize]byte{} }) {
		return nil, errShredded
	}
	for _, record := range erased {
		clear(seeds.seed(anchor, record))
	}
	return keyring.Wrap(anchor.Batch, seeds)
}

// erasable checks that the caller may erase the records, and returns them in
// order, each once. No records stand for all of the batch.
func (tx *transaction) erasable(batch BatchID, records []int) (*Anchor, []int, error) {
	anchor, err := tx.requireAnchor(batch)
	if err != nil {
		return nil, nil, err
	}
	if err := tx.requireMember(batch.Document.Owner, "erase its records"); err != nil {
		return nil, nil, err
	}
	if len(records) == 0 {
		for i := range anchor.Records {
			records = append(records, anchor.First+i)
		}
	}
	slices.Sort(records)
	if last := anchor.First + anchor.Records - 1; records[0] < anchor.First || records[len(records)-1] > last {
		return nil, nil, refuse(ErrInvalid, "%s holds records %d to %d", batch, anchor.First, last)
	}
	return anchor, slices.Compact(records), nil
}

// erased returns, for each of count batches from first on, its erased records in order.
func (tx *transaction) erased(first BatchID, count int) ([][]int, error) {
	end := BatchID{first.Document, first.Index + count}
	iterator, err := tx.stub.GetStateByRange(tombstonePrefix(first), tombstonePrefix(end))
	if err != nil {
		return nil, err
	}
	rows, err := drain(iterator)
	if err != nil {
		return nil, err
	}
	erased := make([][]int, count)
	for _, row := range rows {
		stone, err := decodeOwned[tombstone](tx, first.Document.Owner, row.GetKey(), row.GetValue())
		if err != nil {
			return nil, err
		}
		if stone == nil {
			continue
		}
		i := stone.Batch - first.Index
		if i < 0 || i >= count {
			return nil, refuse(ErrTampered, "a tombstone of %s is out of its place", first.Document)
		}
		erased[i] = append(erased[i], stone.Records...)
	}
	for i := range erased {
		slices.Sort(erased[i])
		erased[i] = slices.Compact(erased[i])
	}
	return erased, nil
}

func (tx *transaction) erasedIn(batch BatchID) ([]int, error) {
	erased, err := tx.erased(batch, 1)
	if err != nil {
		return nil, err
	}
	return erased[0], nil
}

// requireUnerased refuses a document of which every record is erased. It
// usually has its answer from the first batch.
func (tx *transaction) requireUnerased(first *Anchor) error {
	for batch := first.Batch; batch.Index < first.Batches; batch.Index++ {
		erased, err := tx.erasedIn(batch)
		if err != nil || len(erased) == 0 {
			return err
		}
		anchor, err := tx.requireAnchor(batch)
		if err != nil || len(erased) < anchor.Records {
			return err
		}
	}
	return refuse(ErrErased, "document %s has been erased by its owner", first.Batch.Document)
}

func contains(sorted []int, n int) bool {
	_, found := slices.BinarySearch(sorted, n)
	return found
}
