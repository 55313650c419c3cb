package client

import (
	"cmp"
	"context"
	"io"
	"strings"
	"time"

	"sealbook/chaincode"
)

// Policy returns the policy in force for an owner, or for the caller's organisation if owner is empty.
func (c *Client) Policy(ctx context.Context, owner string) (*Policy, error) {
	return c.contract.Policy(ctx, cmp.Or(owner, c.Org()))
}

// SetPolicy puts a Cedar policy in force for all documents of the caller's
// organisation, whose admin it must be.
func (c *Client) SetPolicy(ctx context.Context, text string) (*Policy, error) {
	return c.contract.SetPolicy(ctx, text)
}

// A Trial is a request that is only tried.
type Trial struct {
	// Policy is Cedar text. If it is empty, the owner's policy in force is tried.
	Policy string
	// Reader is an ORG or a USER@ORG, taken to have no certificate attributes.
	// If it is empty, the caller is tried.
	Reader  string
	Purpose string
}

// TryPolicy returns the types of a sealed file that a reader would be granted,
// with [Body] among them or not. It commits and logs nothing.
func (c *Client) TryPolicy(ctx context.Context, sealed io.Reader, trial Trial) ([]string, error) {
	f, err := c.check(ctx, sealed)
	if err != nil {
		return nil, err
	}
	if trial.Policy == "" {
		inForce, err := c.Policy(ctx, f.header.Owner)
		if err != nil {
			return nil, err
		}
		trial.Policy = inForce.Text
	}
	reader := c.identity.Principal()
	if trial.Reader != "" {
		reader = member(trial.Reader)
	}
	return chaincode.Permitted(trial.Policy, chaincode.Question{
		Reader: reader, Anchor: f.status[0].Anchor, Types: f.keyTypes(), Purpose: trial.Purpose, Time: time.Now(),
	})
}

// Preview returns, for each party's organisation, the types that a plain member
// would be granted if the caller submitted a document with these options now.
func (c *Client) Preview(ctx context.Context, opts SubmitOptions) (map[string][]string, error) {
	if err := chaincode.ValidateParties(opts.Parties); err != nil {
		return nil, err
	}
	detector, err := c.detector()
	if err != nil {
		return nil, err
	}
	policy, err := c.Policy(ctx, "")
	if err != nil {
		return nil, err
	}
	now := time.Now()
	question := chaincode.Question{Types: keyTypes(detector.Types()), Time: now, Anchor: chaincode.Anchor{
		Batch:   chaincode.BatchID{Document: DocumentID{Owner: c.Org()}},
		Parties: opts.Parties, ShareBody: opts.ShareBody, Submitter: c.Identity(), Time: now,
	}}
	views := map[string][]string{}
	for _, party := range opts.Parties {
		question.Reader = member(party.Org)
		types, err := chaincode.Permitted(policy.Text, question)
		if err != nil {
			return nil, err
		}
		views[party.Org] = types
	}
	return views, nil
}

// member describes someone whose certificate is not at hand.
func member(name string) chaincode.Principal {
	user, org, named := strings.Cut(name, "@")
	if !named {
		user, org = "member", name
	}
	return chaincode.Principal{Org: org, Name: user + "@" + org, Admin: user == "admin"}
}
