package network

import (
	"context"

	"sealbook/chaincode"
)

// Request asks for a grant and waits for its commit. The error is
// chaincode.ErrDenied if the policy permits none of the types, and
// chaincode.ErrErased if every record is erased.
func (c *Contract) Request(ctx context.Context, request chaincode.Request) (*chaincode.Grant, error) {
	if err := request.Validate(); err != nil {
		return nil, err
	}
	result, _, err := c.submit(ctx, queryLag, NewCall(request.Document.Owner, "Request", request).WithMajority())
	return decode[*chaincode.Grant](result, err)
}

// Release fetches from the owner's peer the keys that a grant opens in one
// batch, and decrypts them with the key that the request named.
func (c *Contract) Release(ctx context.Context, grant *chaincode.Grant, batch int, key *chaincode.ReaderKey) (*chaincode.Keys, error) {
	sealed, err := c.evaluate(ctx, commitLag, NewCall(grant.Document.Owner, "Release", grant.ID, batch))
	if err != nil {
		return nil, err
	}
	return key.Open(grant, batch, sealed)
}

// Grant returns a committed grant.
func (c *Contract) Grant(ctx context.Context, id string) (*chaincode.Grant, error) {
	return query[*chaincode.Grant](ctx, c, NewCall(c.org, "Grant", id))
}

// Revoke ends a grant. Keys that it has released cannot be recalled.
func (c *Contract) Revoke(ctx context.Context, grantID string) error {
	grant, err := c.Grant(ctx, grantID)
	if err != nil {
		return err
	}
	_, _, err = c.submit(ctx, commitLag, NewCall(grant.Document.Owner, "Revoke", grantID).WithMajority())
	return err
}

// Policy returns the policy in force for an owner.
func (c *Contract) Policy(ctx context.Context, owner string) (*chaincode.Policy, error) {
	return c.PolicyVersion(ctx, owner, chaincode.CurrentPolicy)
}

// PolicyVersion returns one version of an owner's policy, such as that which allowed a grant.
func (c *Contract) PolicyVersion(ctx context.Context, owner string, version int) (*chaincode.Policy, error) {
	return query[*chaincode.Policy](ctx, c, NewCall(c.org, "Policy", owner, version))
}

// SetPolicy puts a policy in force for the caller's organisation, whose admin it must be.
func (c *Contract) SetPolicy(ctx context.Context, text string) (*chaincode.Policy, error) {
	// Checked here first, so that a file given by mistake goes to no peer.
	if err := chaincode.ValidatePolicy(text); err != nil {
		return nil, err
	}
	result, commit, err := c.submit(ctx, queryLag, NewCall(c.org, "SetPolicy", text).WithMajority())
	if err == nil && commit.TxID == "" {
		return c.Policy(ctx, c.org)
	}
	return decode[*chaincode.Policy](result, err)
}
