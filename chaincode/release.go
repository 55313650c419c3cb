package chaincode

import (
	"slices"
	"time"

	"sealbook/internal/seal"
)

// Release returns the keys that a committed grant opens in one batch, encrypted
// to the grant's one-time key. It is a query for the owner's peer alone, and
// decides everything afresh, on that peer's clock and on state that its own
// organisation endorsed.
func (*contract) Release(tx *transaction, grantID string, index int) (_ string, err error) {
	defer tag(&err)
	grant, err := tx.requireGrant(grantID)
	if err != nil {
		return "", err
	}
	owner, now := grant.Document.Owner, tx.peer.Now()
	if err := tx.requirePeer(owner); err != nil {
		return "", err
	}
	switch {
	case !grant.heldBy(tx.caller):
		return "", refuse(ErrDenied, "the grant was made to another identity than %s", tx.caller.Name)
	case grant.Revoked:
		return "", refuse(ErrDenied, "the grant has been revoked")
	case !now.Before(grant.Expires):
		return "", refuse(ErrDenied, "the grant expired at %s; request again", grant.Expires.Format(time.RFC3339))
	}
	anchor, err := tx.requireAnchor(BatchID{grant.Document, index})
	if err != nil {
		return "", err
	}
	policy, err := tx.policy(owner)
	if err != nil {
		return "", err
	}
	types, err := tx.requirePermitted(policy, anchor, grant.Types, grant.Purpose, now)
	if err != nil {
		return "", err
	}
	keys, err := tx.deriveKeys(anchor, slices.Clone(types))
	if err != nil {
		return "", err
	}
	keys.Withdrawn = slices.DeleteFunc(grant.Types, func(name string) bool { return slices.Contains(types, name) })
	sealed, err := keys.seal(grant, index)
	return string(sealed), err
}

// deriveKeys gives the keys of those of the types that the batch uses, for each record not erased.
func (tx *transaction) deriveKeys(anchor *Anchor, types []string) (*Keys, error) {
	erased, err := tx.erasedIn(anchor.Batch)
	if err != nil {
		return nil, err
	}
	keys := &Keys{First: anchor.First, Records: anchor.Records, Erased: erased}
	if len(erased) == anchor.Records {
		return keys, nil
	}
	wrapped, _, err := tx.currentDeposit(anchor.Batch)
	if err != nil {
		return nil, err
	}
	if len(wrapped) == 0 {
		return nil, refuse(ErrNotFound, "this peer does not hold the deposit of %s", anchor.Batch)
	}
	seeds, _, err := tx.unwrap(anchor, wrapped)
	if err != nil {
		return nil, err
	}
	keys.Types = slices.DeleteFunc(types, func(name string) bool { return !slices.Contains(seeds.Types, name) })
	keys.keys = make([][KeySize]byte, 0, (anchor.Records-len(erased))*len(keys.Types))
	document := anchor.Batch.Document
	for record := anchor.First; record < anchor.First+anchor.Records; record++ {
		if !contains(erased, record) {
			keys.keys = seal.AppendTypeKeys(keys.keys, seeds.seed(anchor, record), document.Owner, document.ID, record, keys.Types)
		}
	}
	return keys, nil
}
