package chaincode

import (
	"bytes"
	"encoding/json"
)

const txIDLength = 64

// Request applies the owner's policy to the caller and, if that permits any of
// the types, commits a grant for them. It gives out no key: a response exists
// whether or not its transaction is ever committed.
func (*contract) Request(tx *transaction, request Request) (_ *Grant, err error) {
	defer tag(&err)
	if err := request.Validate(); err != nil {
		return nil, err
	}
	anchor, err := tx.requireAnchor(BatchID{Document: request.Document})
	if err != nil {
		return nil, err
	}
	policy, err := tx.policy(request.Document.Owner)
	if err != nil {
		return nil, err
	}
	if err := tx.requireUnerased(anchor); err != nil {
		return nil, err
	}
	types, err := tx.requirePermitted(policy, anchor, request.Types, request.Purpose, tx.time)
	if err != nil {
		return nil, err
	}
	grant := &Grant{
		ID:            tx.stub.GetTxID(),
		Document:      request.Document,
		Reader:        tx.caller.Name,
		ReaderID:      tx.caller.ID,
		Types:         types,
		Purpose:       request.Purpose,
		PublicKey:     request.PublicKey,
		PolicyVersion: policy.Version,
		Time:          tx.time,
		Expires:       tx.time.Add(GrantLifetime),
	}
	return grant, tx.putGrant(KindGrant, grant)
}

// Grant returns a committed grant.
func (*contract) Grant(tx *transaction, id string) (_ *Grant, err error) {
	defer tag(&err)
	return tx.requireGrant(id)
}

// Revoke ends a grant early. The owner may, and so may the grant's reader.
func (*contract) Revoke(tx *transaction, id string) (err error) {
	defer tag(&err)
	grant, err := tx.requireGrant(id)
	if err != nil {
		return err
	}
	if !grant.heldBy(tx.caller) {
		if err := tx.requireMember(grant.Document.Owner, "revoke another reader's grant"); err != nil {
			return err
		}
	}
	if grant.Revoked {
		return refuse(ErrUnchanged, "the grant has been revoked")
	}
	grant.Revoked = true
	return tx.putGrant(KindRevoke, grant)
}

func (g *Grant) heldBy(p Principal) bool {
	return g.Reader == p.Name && bytes.Equal(g.ReaderID, p.ID)
}

func (tx *transaction) putGrant(kind string, g *Grant) error {
	if err := tx.putOwned(g.Document.Owner, grantKey(g.ID), g); err != nil {
		return err
	}
	return tx.log(kind, g.Document.Owner, Entry{
		Document: g.Document, Grant: g.ID, Reader: g.Reader, Types: g.Types,
		Purpose: g.Purpose, Expires: g.Expires, PolicyVersion: g.PolicyVersion,
	})
}

func (tx *transaction) requireGrant(id string) (*Grant, error) {
	if !isHex(id, txIDLength) {
		return nil, refuse(ErrInvalid, "a grant's id is %d lower-case hex digits", txIDLength)
	}
	value, err := tx.stub.GetState(grantKey(id))
	if err != nil {
		return nil, err
	}
	// The value says whose it is, and that owner's countersignature must agree.
	var claim Grant
	if len(value) > 0 && json.Unmarshal(value[1:], &claim) == nil && claim.Document.validate() == nil {
		if grant, err := decodeOwned[Grant](tx, claim.Document.Owner, grantKey(id), value); grant != nil || err != nil {
			return grant, err
		}
	}
	return nil, refuse(ErrNotFound, "no grant %s has been committed", id)
}
