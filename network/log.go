package network

import (
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"slices"

	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"

	"sealbook/chaincode"
)

// Log returns a page of the log. Pages are cut by the times that clients gave
// their transactions; within one, entries are in the ledger's order, newest
// first. [Contract.Events] gives that order throughout.
func (c *Contract) Log(ctx context.Context, q chaincode.LogQuery) (*chaincode.LogPage, error) {
	// A contract cannot know blocks, but an endorsement's read set gives the version of each entry.
	receipt, err := c.endorse(ctx, NewCall(c.org, "Log", q))
	if err != nil {
		return nil, err
	}
	page, reads, err := decodeResponse[*chaincode.LogPage](receipt)
	if err != nil {
		return nil, err
	}
	versions := map[[2]string]*kvrwset.Version{}
	for key, version := range reads {
		if owner, txID, ok := chaincode.ParseEntryKey(key); ok {
			versions[[2]string{owner, txID}] = version
		}
	}
	version := func(e chaincode.Entry) *kvrwset.Version { return versions[[2]string{e.Owner, e.TxID}] }
	for i, entry := range page.Entries {
		page.Entries[i].Block = version(entry).GetBlockNum()
	}
	slices.SortStableFunc(page.Entries, func(a, b chaincode.Entry) int {
		return cmp.Or(cmp.Compare(b.Block, a.Block), cmp.Compare(version(b).GetTxNum(), version(a).GetTxNum()))
	})
	return page, nil
}

// A Checkpoint is a place in the stream of events. Its zero value is the start
// of the ledger, and one with only a Block is the start of that block.
type Checkpoint struct {
	Block uint64 `json:"block"`
	// TxID and Index name the last entry seen in that block.
	TxID  string `json:"txId,omitempty"`
	Index int    `json:"index,omitempty"`
}

// An Event is a log entry, with the checkpoint that resumes after it.
type Event struct {
	chaincode.Entry
	Checkpoint Checkpoint `json:"checkpoint"`
}

// Events yields every entry after a checkpoint, in the ledger's order, and then
// waits for more until ctx ends. It stops after an error.
func (c *Contract) Events(ctx context.Context, from Checkpoint) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		skipping := from.TxID != ""
		for event, err := range c.ledger.Events(ctx, from.Block) {
			if err != nil {
				yield(Event{}, err)
				return
			}
			seen := 0
			if skipping && event.Block == from.Block {
				if event.TxID != from.TxID {
					continue
				}
				seen = from.Index + 1
			}
			skipping = false
			var entries []chaincode.Entry
			if json.Unmarshal(event.Payload, &entries) != nil {
				continue // Not this contract's: one bad transaction must not end every stream for good.
			}
			for i, entry := range entries {
				entry.Block, entry.TxID = event.Block, event.TxID
				if i >= seen && !yield(Event{entry, Checkpoint{event.Block, event.TxID, i}}, nil) {
					return
				}
			}
		}
	}
}
