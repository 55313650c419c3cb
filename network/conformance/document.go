package conformance

import (
	"context"
	"crypto/sha256"
	"encoding/hex"

	"sealbook/chaincode"
	"sealbook/internal/entity"
	"sealbook/internal/seal"
	"sealbook/network"
)

// A Document is random seeds and hashes in the shape of a sealed document,
// which is all of one that a ledger ever sees.
type Document struct {
	ID       chaincode.DocumentID
	Seeds    []chaincode.Seeds
	Deposits []network.Deposit
	Batches  []network.Batch
}

// EntitiesPerRecord is how many hashes each record of a [Document] has.
const EntitiesPerRecord = 8

// Types returns the key types of a [Document]: one for a carrier, one for a
// bank, one for neither, and the body.
func Types() []string { return []string{entity.Address, entity.Money, entity.Credential, entity.Body} }

// NewDocument makes a document of so many batches of so many records, numbered from 1.
func NewDocument(owner string, keyring *chaincode.Keyring, batches, records int, parties ...chaincode.Party) (*Document, error) {
	d := &Document{ID: chaincode.DocumentID{Owner: owner, ID: hex.EncodeToString(seal.Random(16))}}
	for index := range batches {
		seeds := chaincode.Seeds{Types: Types(), Seeds: seal.Random(records * chaincode.SeedSize)}
		wrapped, err := keyring.Wrap(d.Batch(index), seeds)
		if err != nil {
			return nil, err
		}
		hashes := seal.Random(records * EntitiesPerRecord * chaincode.HashSize)
		digest := sha256.Sum256(hashes)
		d.Seeds = append(d.Seeds, seeds)
		d.Deposits = append(d.Deposits, network.Deposit{Batch: d.Batch(index), Wrapped: wrapped})
		d.Batches = append(d.Batches, network.Batch{Hashes: hashes, Anchor: chaincode.Anchor{
			Batch: d.Batch(index), Batches: batches, First: 1 + index*records, Records: records,
			Entities: records * EntitiesPerRecord, HashesDigest: digest[:], Root: seal.Random(sha256.Size), Parties: parties,
		}})
	}
	return d, nil
}

// Batch names one of the document's batches.
func (d *Document) Batch(index int) chaincode.BatchID {
	return chaincode.BatchID{Document: d.ID, Index: index}
}

// Seed returns a record's seed.
func (d *Document) Seed(record int) []byte {
	records := d.Batches[0].Anchor.Records
	return d.Seeds[(record-1)/records].Seeds[(record-1)%records*chaincode.SeedSize:][:chaincode.SeedSize]
}

// Keys returns what a reader of some types should get for a record.
func (d *Document) Keys(record int, types ...string) [][chaincode.KeySize]byte {
	return seal.AppendTypeKeys(nil, d.Seed(record), d.ID.Owner, d.ID.ID, record, types)
}

// Submit deposits and anchors the document.
func (d *Document) Submit(ctx context.Context, c *network.Contract) (network.Commit, error) {
	if err := c.Deposit(ctx, d.Deposits); err != nil {
		return network.Commit{}, err
	}
	return c.Anchor(ctx, d.Batches)
}

// A Reader holds a grant with its one-time key.
type Reader struct {
	Contract *network.Contract
	Grant    *chaincode.Grant
	Key      *chaincode.ReaderKey
}

// Request asks for all of the document's types.
func (d *Document) Request(ctx context.Context, c *network.Contract) (*Reader, error) {
	key, err := chaincode.NewReaderKey()
	if err != nil {
		return nil, err
	}
	grant, err := c.Request(ctx, d.request(key))
	return &Reader{c, grant, key}, err
}

func (d *Document) request(key *chaincode.ReaderKey) chaincode.Request {
	return chaincode.Request{Document: d.ID, Types: Types(), Purpose: "customs 报关", PublicKey: key.Public()}
}

// Release fetches the keys of a batch.
func (r *Reader) Release(ctx context.Context, batch int) (*chaincode.Keys, error) {
	return r.Contract.Release(ctx, r.Grant, batch, r.Key)
}
