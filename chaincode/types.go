// Package chaincode is the Sealbook contract for Hyperledger Fabric.
package chaincode

import (
	"fmt"
	"time"
)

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

func (b BatchID) String() string { return fmt.Sprintf("batch %d of document %s", b.Index, b.Document) }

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

// A BatchStatus is an anchor with what has happened to its records since.
type BatchStatus struct {
	Anchor Anchor `json:"anchor"`
	// Erased lists the numbers of the erased records, in order.
	Erased []int `json:"erased,omitempty"`
}

// A Request asks for the keys of some types in one document.
type Request struct {
	Document DocumentID `json:"document"`
	// Types lists the key types wanted, BODY included.
	Types []string `json:"types"`
	// Purpose goes into the log, where every member of the channel can read it.
	Purpose string `json:"purpose,omitempty"`
	// PublicKey is the public half of a [ReaderKey].
	PublicKey []byte `json:"publicKey"`
}

// A Grant is a request that the owner's policy allowed.
type Grant struct {
	// ID is the id of the transaction that made the grant.
	ID       string     `json:"id"`
	Document DocumentID `json:"document"`
	// Reader is the requester as USER@ORG. ReaderID tells apart two
	// certificates that give the same name.
	Reader   string `json:"reader"`
	ReaderID []byte `json:"readerId"`
	// Types lists those of the requested types that were permitted.
	Types         []string  `json:"types"`
	Purpose       string    `json:"purpose,omitempty"`
	PublicKey     []byte    `json:"publicKey"`
	PolicyVersion int       `json:"policyVersion"`
	Time          time.Time `json:"time"`
	Expires       time.Time `json:"expires"`
	Revoked       bool      `json:"revoked,omitempty"`
}

// A Policy is one version of an owner's Cedar policy.
type Policy struct {
	Owner string `json:"owner"`
	// Version counts from 1. Version 0 is the default policy.
	Version int       `json:"version"`
	Text    string    `json:"text"`
	Author  string    `json:"author,omitempty"`
	TxID    string    `json:"txId,omitempty"`
	Time    time.Time `json:"time,omitzero"`
}

// The kinds of [Entry], which are also the names of the contract's events.
const (
	KindAnchor = "anchor"
	KindGrant  = "grant"
	KindRevoke = "revoke"
	KindErase  = "erase"
	KindPolicy = "policy"
)

// An Entry is one line of the log.
type Entry struct {
	Kind string `json:"kind"`
	// Block is filled in by the client, since a contract cannot know it.
	Block uint64 `json:"block,omitempty"`
	TxID  string `json:"txId"`
	// Time is what the actor's clock said. Only Block orders entries reliably.
	Time     time.Time  `json:"time"`
	Owner    string     `json:"owner"`
	Document DocumentID `json:"document,omitzero"`
	// Actor made the transaction, as USER@ORG.
	Actor string `json:"actor"`

	// Records counts the records anchored or erased, without a table's header.
	// Erased numbers the latter unless they are a whole batch.
	Records  int     `json:"records,omitempty"`
	Erased   []int   `json:"erased,omitempty"`
	Entities int     `json:"entities,omitempty"`
	Parties  []Party `json:"parties,omitempty"`

	// These describe the grant that was made or revoked.
	Grant   string    `json:"grant,omitempty"`
	Reader  string    `json:"reader,omitempty"`
	Types   []string  `json:"types,omitempty"`
	Purpose string    `json:"purpose,omitempty"`
	Expires time.Time `json:"expires,omitzero"`

	// PolicyVersion is the version that was set, or that allowed the grant.
	PolicyVersion int `json:"policyVersion,omitempty"`
}

// A LogQuery selects a page of the log. An empty field matches everything.
type LogQuery struct {
	Kind     string     `json:"kind,omitempty"`
	Owner    string     `json:"owner,omitempty"`
	Document DocumentID `json:"document,omitzero"`
	// Reader, an ORG or a USER@ORG, selects the grants made to it and their revocations.
	Reader string `json:"reader,omitempty"`
	// Limit is at most [MaxLogPage]. Zero means [DefaultLogPage].
	Limit int `json:"limit,omitempty"`
	// Cursor is the Next of the page before.
	Cursor string `json:"cursor,omitempty"`
}

// A LogPage holds entries, newest first.
type LogPage struct {
	Entries []Entry `json:"entries"`
	// Next is empty on the last page.
	Next string `json:"next,omitempty"`
}
