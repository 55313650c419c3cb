package network

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"sealbook/chaincode"
	"sealbook/network/internal/wait"
)

// How long a call is tried again.
const (
	// conflictPatience is for a call that keeps losing to others.
	conflictPatience = time.Minute
	// commitLag is for a peer that lacks what the caller has just seen committed.
	commitLag = 10 * time.Second
	// queryLag is for a peer that lacks what may not exist at all.
	queryLag = 500 * time.Millisecond

	firstPause   = 4 * time.Millisecond
	longestPause = 250 * time.Millisecond
)

// A Contract makes the contract's calls on a ledger. It sends each to the peers
// that may see it, and tries again after a conflict or a peer that lags. Every
// call that writes can be repeated. It is safe for concurrent use.
type Contract struct {
	ledger Ledger
	// org is the caller's organisation, whose peer answers public queries.
	org string
	// lags is whether a commit can be missing from a later query.
	lags bool
}

// NewContract returns the contract on a ledger whose identity belongs to org.
// If the ledger has a method Synchronous, every query sees every earlier commit,
// and the contract does not wait for what it does not find.
func NewContract(ledger Ledger, org string) *Contract {
	_, synchronous := ledger.(interface{ Synchronous() })
	return &Contract{ledger, org, !synchronous}
}

// Ledger returns the ledger beneath the contract.
func (c *Contract) Ledger() Ledger { return c.ledger }

// Close closes the ledger.
func (c *Contract) Close() error { return c.ledger.Close() }

// Trust returns what offline checks need to know of the channel.
func (c *Contract) Trust(ctx context.Context) (*Trust, error) { return c.ledger.Trust(ctx) }

// Info describes the contract as the caller's own peer runs it.
func (c *Contract) Info(ctx context.Context) (*chaincode.Info, error) {
	return query[*chaincode.Info](ctx, c, NewCall(c.org, "Info"))
}

// NewCall returns a call for a peer of org alone. String arguments go as they
// are, and others as JSON.
func NewCall(org, function string, args ...any) Call {
	call := Call{Function: function, Org: org}
	for _, arg := range args {
		text, ok := arg.(string)
		if !ok {
			data, err := json.Marshal(arg)
			if err != nil {
				panic(err) // The contract's argument types all marshal.
			}
			text = string(data)
		}
		call.Args = append(call.Args, text)
	}
	return call
}

// WithMajority returns the call with its Majority set.
func (call Call) WithMajority() Call {
	call.Majority = true
	return call
}

// retry runs try until it neither conflicts nor, for as long as lag, misses something.
func (c *Contract) retry(ctx context.Context, lag time.Duration, try func() error) error {
	start := time.Now()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		err := try()
		switch waited := time.Since(start); {
		case errors.Is(err, ErrConflict) && waited < conflictPatience:
		case errors.Is(err, chaincode.ErrNotFound) && c.lags && waited < lag:
		default:
			return err
		}
		if err := wait.For(ctx, pause/2+rand.N(pause)); err != nil {
			return err
		}
	}
}

func (c *Contract) evaluate(ctx context.Context, lag time.Duration, call Call) (result []byte, err error) {
	err = c.retry(ctx, lag, func() error {
		result, err = c.ledger.Evaluate(ctx, call)
		return err
	})
	return result, err
}

func (c *Contract) endorse(ctx context.Context, call Call) (receipt *Receipt, err error) {
	err = c.retry(ctx, queryLag, func() error {
		receipt, err = c.ledger.Endorse(ctx, call)
		return err
	})
	return receipt, err
}

// submit commits a call. If the ledger holds its writes already, the commit is zero.
func (c *Contract) submit(ctx context.Context, lag time.Duration, call Call) (result []byte, commit Commit, err error) {
	err = c.retry(ctx, lag, func() error {
		result, commit, err = c.ledger.Submit(ctx, call)
		if call.Majority && (errors.Is(err, chaincode.ErrUnchanged) || errors.Is(err, chaincode.ErrDenied)) {
			return c.confirm(ctx, call, err)
		}
		return err
	})
	if errors.Is(err, chaincode.ErrUnchanged) {
		return nil, Commit{}, nil
	}
	return result, commit, err
}

// confirm puts a refused call to the owner's peer alone. The refusal may have
// come from any endorser: one that lags, or one that falsely says "done already".
func (c *Contract) confirm(ctx context.Context, call Call, refusal error) error {
	call.Majority = false
	if _, err := c.ledger.Evaluate(ctx, call); err != nil {
		return err
	}
	return fmt.Errorf("%w: %s accepts the call, but another endorser says: %v", ErrConflict, call.Org, refusal)
}

func query[T any](ctx context.Context, c *Contract, call Call) (T, error) {
	return decode[T](c.evaluate(ctx, queryLag, call))
}

var errMalformed = errors.New("the peer's answer is malformed; it may run another version of the contract")

func decode[T any](result []byte, err error) (v T, _ error) {
	if err != nil {
		return v, err
	}
	if string(result) == "null" || json.Unmarshal(result, &v) != nil {
		return v, errMalformed
	}
	return v, nil
}
