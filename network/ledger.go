// Package network puts the two ledgers, embedded and Fabric, behind one small
// interface, and builds on it the contract's typed calls and the offline check
// of receipts.
package network

import (
	"context"
	"errors"
	"iter"
)

// The ways in which a ledger, rather than the contract, fails a call.
var (
	// ErrUnreachable means that a peer or orderer that the call needs did not answer.
	ErrUnreachable = errors.New("unreachable")
	// ErrConflict means that the call raced with another and changed nothing: a
	// version conflict, a phantom read, or endorsers that disagreed.
	ErrConflict = errors.New("conflict with another transaction")
	// ErrEndorsement means that a transaction's endorsers did not satisfy a policy.
	ErrEndorsement = errors.New("endorsement policy not met")
)

// A Call is one invocation of the contract, with the peers that must run it.
type Call struct {
	Function string
	Args     []string
	// Transient reaches the endorsers but no block.
	Transient map[string][]byte
	// Org pins the organisation whose peer runs the call. It is never empty,
	// and no other may stand in for it.
	Org string
	// Majority adds peers of other organisations until more than half of the
	// channel's have run the call. Without it, no other organisation sees the call.
	Majority bool
}

// A Commit says where a valid transaction stands in the ledger.
type Commit struct {
	TxID  string `json:"txId"`
	Block uint64 `json:"block"`
}

// A ChaincodeEvent is the event of one valid transaction.
type ChaincodeEvent struct {
	Commit
	Name    string
	Payload []byte
}

// A Ledger runs the contract as one identity. It is safe for concurrent use and
// retries nothing; [Contract] does.
//
// An error of the contract comes back as chaincode.DecodeError gives it.
type Ledger interface {
	// Evaluate runs a call on a peer of call.Org and returns its result.
	Evaluate(ctx context.Context, call Call) ([]byte, error)
	// Endorse runs a call and returns the endorsers' signed result, which it
	// does not submit.
	Endorse(ctx context.Context, call Call) (*Receipt, error)
	// Submit runs a call, has it ordered, and returns once it is committed as valid.
	Submit(ctx context.Context, call Call) ([]byte, Commit, error)
	// Events yields the events from the start of a block on, in the ledger's
	// order, and then waits for more. It ends with an error, that of ctx included.
	Events(ctx context.Context, block uint64) iter.Seq2[ChaincodeEvent, error]
	// Trust describes the channel's organisations as they are now.
	Trust(ctx context.Context) (*Trust, error)
	Close() error
}
