// Package embedded is a ledger for one machine. It runs the contract in process,
// once for each endorsing organisation, and commits by Fabric's rules:
// endorsement policies, version conflicts and phantom reads. Any number of
// processes may share it, and any of them may be killed at any point.
//
// It has no consensus, and whoever can read its folder holds every organisation's part.
package embedded

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"

	"sealbook/network"
	"sealbook/network/identity"
)

const (
	channelName   = "embedded"
	chaincodeName = "sealbook"

	eventsPerRead = 256
	eventsPause   = 50 * time.Millisecond
)

// Peers gives the ledger what each organisation's peer would have.
type Peers struct {
	// Chaincode returns the contract as org runs it.
	Chaincode func(org string) (shim.Chaincode, error)
	// CA returns the CA of org, which certifies the key that signs its receipts.
	CA func(org string) (*identity.CA, error)
}

// A Ledger is the embedded ledger as one identity uses it. It implements
// [network.Ledger] and holds no file open between calls.
type Ledger struct {
	store *store
	id    *identity.Identity
	peers Peers

	mu      sync.Mutex
	signers map[string]*identity.Identity
}

// Open returns the ledger in dir for a member of one of its organisations.
func Open(ctx context.Context, dir string, id *identity.Identity, peers Peers) (*Ledger, error) {
	l := &Ledger{store: newStore(dir), id: id, peers: peers, signers: map[string]*identity.Identity{}}
	trust, err := l.Trust(ctx)
	if err != nil {
		return nil, err
	}
	if err := trust.VerifyMember(id.Org(), id.X509()); err != nil {
		return nil, err
	}
	return l, nil
}

// Synchronous tells [network.NewContract] that no peer lags.
func (*Ledger) Synchronous() {}

// Close does nothing.
func (*Ledger) Close() error { return nil }

// Trust describes the organisations that have joined so far.
func (l *Ledger) Trust(ctx context.Context) (*network.Trust, error) {
	trust := &network.Trust{Channel: channelName, Chaincode: chaincodeName}
	err := l.store.view(ctx, func(s *snapshot) (err error) {
		trust.Orgs, err = s.orgs()
		return err
	})
	if err != nil {
		return nil, err
	}
	return trust, nil
}

// Evaluate runs a call and returns its result.
func (l *Ledger) Evaluate(ctx context.Context, call network.Call) ([]byte, error) {
	call.Majority = false
	e, err := l.simulate(ctx, call, nil)
	if err != nil {
		return nil, err
	}
	return e.result, nil
}

// Endorse runs a call and has its endorsers sign the outcome.
func (l *Ledger) Endorse(ctx context.Context, call network.Call) (*network.Receipt, error) {
	e, err := l.simulate(ctx, call, nil)
	if err != nil {
		return nil, err
	}
	return l.sign(e)
}

// Submit runs a call and commits it. Other transactions may come between the two.
func (l *Ledger) Submit(ctx context.Context, call network.Call) ([]byte, network.Commit, error) {
	unscrubbed := false
	e, err := l.simulate(ctx, call, func(s *snapshot) { unscrubbed = s.unscrubbed() })
	if err != nil && unscrubbed {
		// An erasure that was killed after its commit is repeated as a call with nothing to commit.
		err = cmp.Or(l.store.update(ctx, (*snapshot).scrub), err)
	}
	if err != nil {
		return nil, network.Commit{}, err
	}
	commit, err := l.commit(ctx, e)
	if err != nil {
		return nil, network.Commit{}, err
	}
	return e.result, commit, nil
}

func (l *Ledger) commit(ctx context.Context, e *endorsed) (network.Commit, error) {
	commit := network.Commit{TxID: e.txID}
	err := l.store.update(ctx, func(s *snapshot) (err error) {
		if err := s.validate(e); err != nil {
			return err
		}
		if commit.Block, err = s.nextBlock(); err != nil {
			return err
		}
		if err := s.apply(commit.Block, &e.effects); err != nil || e.eventName == "" {
			return err
		}
		return s.putJSON(eventsBucket, commit.Block, network.ChaincodeEvent{Commit: commit, Name: e.eventName, Payload: e.event})
	})
	return commit, err
}

// Events yields the events from a block on. Another process may commit the
// next one, so it looks again at short intervals.
func (l *Ledger) Events(ctx context.Context, block uint64) iter.Seq2[network.ChaincodeEvent, error] {
	return func(yield func(network.ChaincodeEvent, error) bool) {
		for next := block; ; {
			events, err := l.readEvents(ctx, next)
			if err != nil {
				yield(network.ChaincodeEvent{}, err)
				return
			}
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
				next = event.Block + 1
			}
			if len(events) == 0 {
				select {
				case <-ctx.Done():
				case <-time.After(eventsPause):
				}
			}
		}
	}
}

func (l *Ledger) readEvents(ctx context.Context, from uint64) (events []network.ChaincodeEvent, err error) {
	err = l.store.view(ctx, func(s *snapshot) error {
		cursor := s.tx.Bucket(eventsBucket).Cursor()
		for k, v := cursor.Seek(number(from)); k != nil && len(events) < eventsPerRead; k, v = cursor.Next() {
			events = append(events, network.ChaincodeEvent{})
			if err := s.parseJSON(v, &events[len(events)-1]); err != nil {
				return err
			}
		}
		return nil
	})
	return events, err
}
