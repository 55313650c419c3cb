// Package client is the Sealbook SDK. It finds the sensitive entities in a
// document, seals them, anchors their hashes on a ledger, and opens, proves,
// verifies and erases what was sealed.
//
// A [Client] acts as one identity of a home, on whichever ledger that home uses.
package client

import (
	"context"
	"sync"

	"sealbook/chaincode"
	"sealbook/model"
	"sealbook/network"
	"sealbook/network/home"
	"sealbook/network/identity"
)

// Config says whom a [Client] acts as. Its zero value is the default identity
// of the default home, with the built-in detector.
type Config struct {
	// Home is the state folder. If it is empty, $SEALBOOK_HOME or ~/.sealbook is used.
	Home string
	// As is an identity of the home, as USER@ORG.
	As string
	// Detector takes the place of the built-in one. See [model.Load].
	Detector *model.Detector
}

// A Client is safe for concurrent use, and packs the submissions of concurrent
// callers into shared transactions.
type Client struct {
	home     *home.Home
	identity *identity.Identity
	contract *network.Contract
	// detector is loaded on first use, which a reader or an auditor never makes.
	detector func() (*model.Detector, error)

	deposits *batcher[network.Deposit]
	anchors  *batcher[network.Batch]
	swept    sync.Once
}

// New connects to the home's ledger. A home that does not exist yet is made,
// with an embedded ledger and the identity admin@org1.
func New(ctx context.Context, config Config) (*Client, error) {
	h, err := home.Open(config.Home)
	if err != nil {
		return nil, err
	}
	return connect(ctx, h, config.As, sync.OnceValues(func() (*model.Detector, error) {
		if config.Detector != nil {
			return config.Detector, nil
		}
		return model.Default()
	}))
}

// As returns a client for another identity of the same home, which shares this
// one's detector. Close each of the two.
func (c *Client) As(ctx context.Context, name string) (*Client, error) {
	return connect(ctx, c.home, name, c.detector)
}

func connect(ctx context.Context, h *home.Home, name string, detector func() (*model.Detector, error)) (*Client, error) {
	id, err := h.Identity(name)
	if err != nil {
		return nil, err
	}
	contract, err := h.Connect(ctx, id)
	if err != nil {
		return nil, err
	}
	c := &Client{home: h, identity: id, detector: detector}
	c.use(contract)
	return c, nil
}

func (c *Client) use(contract *network.Contract) {
	anchor := func(ctx context.Context, batches []network.Batch) error {
		_, err := contract.Anchor(ctx, batches)
		return err
	}
	c.contract = contract
	c.deposits = newBatcher(contract.Deposit, func(d network.Deposit) int { return len(d.Wrapped) })
	c.anchors = newBatcher(anchor, func(b network.Batch) int { return len(b.Hashes) })
}

// Close ends the connection to the ledger.
func (c *Client) Close() error {
	c.deposits.close()
	c.anchors.close()
	return c.contract.Close()
}

// Identity returns whom the client acts as, as USER@ORG.
func (c *Client) Identity() string { return c.identity.Name() }

// Org returns the client's organisation, which owns what it submits.
func (c *Client) Org() string { return c.identity.Org() }

// Home returns the path of the client's state folder.
func (c *Client) Home() string { return c.home.Dir() }

// Detector returns the detector that Submit uses.
func (c *Client) Detector() (*model.Detector, error) { return c.detector() }

// The ledger's vocabulary, so that most programs import this package alone.
type (
	DocumentID = chaincode.DocumentID
	Party      = chaincode.Party
	Policy     = chaincode.Policy
	LogQuery   = chaincode.LogQuery
	LogPage    = chaincode.LogPage
	LogEntry   = chaincode.Entry
	Trust      = network.Trust
	Event      = network.Event
	Checkpoint = network.Checkpoint
)
