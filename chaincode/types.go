// Package chaincode is the Sealbook contract for Hyperledger Fabric.
package chaincode

import "time"

// MaxBatchRecords bounds the records of one batch.
const MaxBatchRecords = 4096

// A DocumentID names a submitted document. The owner is part of the name, so no
// organisation can take another's id.
type DocumentID struct {
	// Owner is the MSP ID of the organisation that sealed the document.
	Owner string `json:"owner"`
	// ID is 128 random bits in hex.
	ID string `json:"id"`
}

func (d DocumentID) String() string { return d.Owner + "/" + d.ID }

// A BatchID names a run of consecutive records of one document.
type BatchID struct {
	Document DocumentID `json:"document"`
	Index    int        `json:"index"`
}

// A Party is an organisation's role in one document.
type Party struct {
	Org  string `json:"org"`
	Role string `json:"role"`
}

// An Anchor is the public, immutable statement about a batch.
type Anchor struct {
	Batch BatchID `json:"batch"`
	// Batches is how many batches the whole document has.
	Batches int `json:"batches"`
	// First is the number of the batch's first record, and Records how many it has.
	First   int `json:"first"`
	Records int `json:"records"`
	// Entities counts the batch's entity hashes, and HashesDigest is the SHA-256 of them, packed.
	Entities     int    `json:"entities"`
	HashesDigest []byte `json:"hashesDigest"`
	// Root is the RFC 6962 root over the records' leaves.
	Root      []byte  `json:"root"`
	Parties   []Party `json:"parties"`
	ShareBody bool    `json:"shareBody"`

	// The contract fills in the rest.
	Submitter string    `json:"submitter"`
	TxID      string    `json:"txId"`
	Time      time.Time `json:"time"`
}

// Seeds is the secret of a batch, which the ledger holds only wrapped.
type Seeds struct {
	// Types lists the key types that the batch's records use, BODY included.
	Types []string
	// Seeds holds 32 bytes for each record, in order.
	Seeds []byte
}
