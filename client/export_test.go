package client

import (
	"bytes"
	"context"

	"sealbook/chaincode"
	"sealbook/network"
)

// AnchoredHashes returns what the ledger publishes for a sealed file's first batch.
func AnchoredHashes(ctx context.Context, c *Client, sealed []byte) ([]byte, error) {
	id, err := Identify(bytes.NewReader(sealed))
	if err != nil {
		return nil, err
	}
	return c.contract.Hashes(ctx, chaincode.BatchID{Document: id})
}

// WrapLedger puts wrap between a client and its ledger.
func WrapLedger(c *Client, wrap func(network.Ledger) network.Ledger) {
	c.use(network.NewContract(wrap(c.contract.Ledger()), c.Org()))
}
