// Package fabric runs the contract on a Hyperledger Fabric channel, through
// the gateway service of the client's own organisation's peers.
package fabric

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-gateway/pkg/hash"
	"github.com/hyperledger/fabric-protos-go-apiv2/gateway"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
	"sealbook/network/identity"
)

// DefaultPatience is long enough to fail over, and short enough to wait for at a prompt.
const DefaultPatience = 3 * time.Second

// These are in multiples of the patience.
const (
	// evaluateFactor and endorseFactor bound one attempt.
	evaluateFactor = 4
	endorseFactor  = 10
	// broadcastFactor covers the election of a Raft leader, which takes up to
	// 10 s with Fabric's sample settings.
	broadcastFactor = 4
	// resendFactor is the first wait for a commit. It doubles with each copy sent.
	resendFactor = 2
	// streamFactor is how long an event stream waits for a peer to come back.
	streamFactor = 10
)

// maxCopies bounds how often one transaction is sent to the orderers.
const maxCopies = 3

// Config says where the contract runs.
type Config struct {
	// Peers belong to the client's organisation. The first that answers is used.
	Peers     []Endpoint
	Channel   string
	Chaincode string
	// Patience is how long a call keeps trying peers that do not answer. Zero
	// means [DefaultPatience].
	Patience time.Duration
}

// A Ledger is a [network.Ledger] on Fabric.
type Ledger struct {
	config  Config
	id      *identity.Identity
	peers   *pool
	gateway *client.Gateway
	channel *client.Network
	members members
	// dated is the last configuration whose organisations' history has been read.
	dated atomic.Pointer[channelConfig]
}

var _ network.Ledger = (*Ledger)(nil)

// Connect returns the ledger as id sees it. No peer is contacted until the first call.
func Connect(config Config, id *identity.Identity) (*Ledger, error) {
	peers, err := dialPool(config.Peers)
	if err != nil {
		return nil, err
	}
	gw, err := client.Connect(Signer{id},
		client.WithClientConnection(peers), client.WithHash(hash.NONE), client.WithSign(id.Sign))
	if err != nil {
		return nil, errors.Join(err, peers.close())
	}
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	return &Ledger{config: config, id: id, peers: peers, gateway: gw, channel: gw.GetNetwork(config.Channel)}, nil
}

// A Signer is an identity in the form that Fabric's client libraries take.
type Signer struct{ *identity.Identity }

// MspID returns the identity's organisation.
func (s Signer) MspID() string { return s.Org() }

// Credentials returns the identity's certificate.
func (s Signer) Credentials() []byte { return s.Certificate() }

// Close ends the connections, and with them any call in progress.
func (l *Ledger) Close() error { return errors.Join(l.gateway.Close(), l.peers.close()) }

// Evaluate implements [network.Ledger].
func (l *Ledger) Evaluate(ctx context.Context, call network.Call) ([]byte, error) {
	return l.evaluate(ctx, l.config.Chaincode, call)
}

func (l *Ledger) evaluate(ctx context.Context, chaincode string, call network.Call) (result []byte, err error) {
	err = l.persist(ctx, l.config.Patience, func(via Endpoint) error {
		proposal, err := l.propose(chaincode, call, []string{call.Org})
		if err != nil {
			return err
		}
		attempt, cancel := context.WithTimeout(ctx, evaluateFactor*l.config.Patience)
		defer cancel()
		result, err = proposal.EvaluateWithContext(attempt)
		return l.explain(err, via, call.Org)
	})
	return result, err
}

// Endorse implements [network.Ledger].
func (l *Ledger) Endorse(ctx context.Context, call network.Call) (*network.Receipt, error) {
	transaction, err := l.endorse(ctx, call)
	if err != nil {
		return nil, err
	}
	data, err := transaction.Bytes()
	if err != nil {
		return nil, err
	}
	var prepared gateway.PreparedTransaction
	if err := proto.Unmarshal(data, &prepared); err != nil {
		return nil, err
	}
	return network.NewReceipt(prepared.GetEnvelope())
}

// Submit implements [network.Ledger].
func (l *Ledger) Submit(ctx context.Context, call network.Call) ([]byte, network.Commit, error) {
	transaction, err := l.endorse(ctx, call)
	if err != nil {
		return nil, network.Commit{}, err
	}
	status, err := l.order(ctx, transaction)
	if err != nil {
		return nil, network.Commit{}, err
	}
	if !status.Successful {
		return nil, network.Commit{}, l.explainVerdict(ctx, status)
	}
	return transaction.Result(), network.Commit{TxID: status.TransactionID, Block: status.BlockNumber}, nil
}

// endorse always names the endorsers. Left to itself, the gateway would pick a
// majority without the owner, and would ask its peers one after the other.
func (l *Ledger) endorse(ctx context.Context, call network.Call) (transaction *client.Transaction, err error) {
	if call.Majority && l.members.stale() {
		if _, err := l.readConfig(ctx); err != nil {
			return nil, err
		}
	}
	err = l.persist(ctx, l.config.Patience, func(via Endpoint) error {
		orgs := []string{call.Org}
		if call.Majority {
			orgs = l.members.majorityWith(call.Org)
		}
		proposal, err := l.propose(l.config.Chaincode, call, orgs)
		if err != nil {
			return err
		}
		attempt, cancel := context.WithTimeout(ctx, endorseFactor*l.config.Patience)
		defer cancel()
		if transaction, err = proposal.EndorseWithContext(attempt); err != nil {
			l.members.demote(suspects(err, call.Org, orgs[1:]))
		}
		return l.explain(err, via, call.Org)
	})
	return transaction, err
}

func (l *Ledger) propose(chaincode string, call network.Call, orgs []string) (*client.Proposal, error) {
	return l.channel.GetContract(chaincode).NewProposal(call.Function,
		client.WithArguments(call.Args...), client.WithTransient(call.Transient), client.WithEndorsingOrganizations(orgs...))
}

// order has a transaction committed. An orderer's acknowledgement promises
// nothing, since a Raft leader can die with the transaction in its memory, so
// one that does not appear is sent again. That is safe: the copies share an id,
// and peers honour only the first.
func (l *Ledger) order(ctx context.Context, transaction *client.Transaction) (*client.Status, error) {
	for copies := range maxCopies {
		commit, err := l.broadcast(ctx, transaction)
		if err != nil {
			return nil, err
		}
		status, err := l.await(ctx, commit, resendFactor*l.config.Patience<<copies)
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) {
			return status, err
		}
	}
	return nil, unreachable("the ordering service", "transaction "+transaction.TransactionID()+" was accepted, but is not committed yet")
}

func (l *Ledger) broadcast(ctx context.Context, transaction *client.Transaction) (commit *client.Commit, err error) {
	patience := broadcastFactor * l.config.Patience
	err = l.persist(ctx, patience, func(via Endpoint) error {
		attempt, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		commit, err = transaction.SubmitWithContext(attempt)
		return l.explainOrdering(err, via)
	})
	return commit, err
}

// await returns the peers' verdict on a transaction, or [context.DeadlineExceeded] after wait.
func (l *Ledger) await(ctx context.Context, commit *client.Commit, wait time.Duration) (status *client.Status, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	err = l.persist(ctx, wait, func(via Endpoint) error {
		if status, err = commit.StatusWithContext(ctx); err != nil {
			return l.explainGateway(err, via)
		}
		return nil
	})
	// The peer has the deadline too, and may report it a moment before ctx does.
	if errors.Is(err, network.ErrUnreachable) {
		return nil, context.DeadlineExceeded
	}
	return status, err
}
