package home

import (
	"context"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/embedded"
	"sealbook/network/identity"
)

const storeDir = "store"

// Connect returns the contract on the home's ledger, for an identity. The caller closes it.
func (h *Home) Connect(ctx context.Context, id *identity.Identity) (*network.Contract, error) {
	if err := id.CheckValidity(time.Now()); err != nil {
		return nil, err
	}
	connect := h.connectFabric
	if h.ledger == Embedded {
		connect = h.connectEmbedded
	}
	ledger, err := connect(ctx, id)
	if err != nil {
		return nil, err
	}
	return network.NewContract(ledger, id.Org()), nil
}

func (h *Home) connectEmbedded(ctx context.Context, id *identity.Identity) (network.Ledger, error) {
	// A process may have died between making the organisation and joining it.
	if _, err := h.member(ctx, id.Org()); err != nil {
		return nil, err
	}
	return embedded.Open(ctx, h.path(storeDir), id, embedded.Peers{
		CA: h.CA,
		Chaincode: func(org string) (shim.Chaincode, error) {
			return chaincode.NewInProcess(chaincode.Peer{Org: org, Keyring: func() (*chaincode.Keyring, error) { return h.Keyring(org) }})
		},
	})
}

// Freeze runs work while the home's embedded ledger cannot change.
func (h *Home) Freeze(ctx context.Context, work func() error) error {
	return embedded.Freeze(ctx, h.For(Embedded).path(storeDir), work)
}

// member returns an organisation's CA, once it has joined if the ledger is the embedded one.
func (h *Home) member(ctx context.Context, org string) (*identity.CA, error) {
	ca, err := h.CA(org)
	if err == nil && h.ledger == Embedded {
		err = embedded.Join(ctx, h.path(storeDir), ca)
	}
	return ca, err
}
