package embedded

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"google.golang.org/protobuf/types/known/timestamppb"

	"sealbook/chaincode"
	"sealbook/network"
)

// A proposal is a call with what makes it one transaction.
type proposal struct {
	call           network.Call
	creator, nonce []byte
	txID           string
	timestamp      *timestamppb.Timestamp
}

// An endorsed proposal has been run by some organisations, with one outcome.
type endorsed struct {
	*proposal
	effects
	endorsers []string
}

// simulate runs a call at each of its endorsers. It first shows the snapshot to inspect, unless that is nil.
func (l *Ledger) simulate(ctx context.Context, call network.Call, inspect func(*snapshot)) (e *endorsed, err error) {
	if err := l.id.CheckValidity(time.Now()); err != nil {
		return nil, err
	}
	p := &proposal{call: call, creator: serialize(l.id), nonce: make([]byte, 24)}
	rand.Read(p.nonce)
	p.txID = network.TxID(p.nonce, p.creator)
	err = l.store.view(ctx, func(s *snapshot) error {
		if inspect != nil {
			inspect(s)
		}
		p.timestamp = timestamppb.Now()
		e, err = l.gather(s, p)
		return err
	})
	return e, err
}

// gather asks the pinned organisation and then, for a majority, the oldest
// others. That makes the endorsers a majority at every earlier size of the
// channel too, so a receipt verifies under a trust file of any age.
func (l *Ledger) gather(s *snapshot, p *proposal) (*endorsed, error) {
	orgs, err := s.orgs()
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(orgs, func(o network.TrustedOrg) bool { return o.Name == p.call.Org }) {
		return nil, cmp.Or(chaincode.ValidateOrg(p.call.Org),
			fmt.Errorf("%w: this ledger has no organisation %s", chaincode.ErrNotFound, p.call.Org))
	}
	first, err := l.run(s, p, p.call.Org, orgs)
	if err != nil {
		return nil, err
	}
	e := &endorsed{p, first, []string{p.call.Org}}
	var unreachable error
	for _, org := range orgs {
		if !p.call.Majority || isMajority(e.endorsers, orgs) {
			break
		}
		if org.Name == p.call.Org {
			continue
		}
		other, err := l.run(s, p, org.Name, orgs)
		switch {
		case errors.Is(err, network.ErrUnreachable):
			unreachable = err
		case err != nil:
			return nil, err
		case !reflect.DeepEqual(first, other):
			// They ran on one snapshot, so trying again would not help.
			return nil, fmt.Errorf("%w: %s and %s got different results", network.ErrEndorsement, p.call.Org, org.Name)
		default:
			e.endorsers = append(e.endorsers, org.Name)
		}
	}
	if p.call.Majority && !isMajority(e.endorsers, orgs) {
		return nil, unreachable
	}
	return e, nil
}

// run simulates a proposal at one organisation's peer.
func (l *Ledger) run(s *snapshot, p *proposal, org string, orgs []network.TrustedOrg) (effects, error) {
	contract, err := l.peers.Chaincode(org)
	if err != nil {
		return effects{}, err
	}
	stub := &stub{proposal: p, snap: s, peer: org, orgs: orgs,
		reads: map[stateKey]uint64{}, writes: map[stateKey][]byte{}, policies: map[stateKey][]byte{}}
	response := contract.Invoke(stub)
	if stub.fault != nil {
		return effects{}, stub.fault
	}
	if response.GetStatus() >= shim.ERRORTHRESHOLD {
		return effects{}, cmp.Or(chaincode.DecodeError(response.GetMessage()), errors.New(response.GetMessage()))
	}
	stub.result = response.GetPayload()
	return stub.effects, nil
}
