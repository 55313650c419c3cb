package chaincode

import "time"

// CurrentPolicy, as a version, asks for the policy in force.
const CurrentPolicy = -1

// Policy returns one version of an owner's policy.
func (*contract) Policy(tx *transaction, owner string, version int) (_ *Policy, err error) {
	defer tag(&err)
	if err := ValidateOrg(owner); err != nil {
		return nil, err
	}
	switch version {
	case CurrentPolicy:
		return tx.policy(owner)
	case 0:
		return defaultPolicy(owner), nil
	}
	policy, err := getOwned[Policy](tx, owner, pastPolicyKey(owner, version))
	if err == nil && policy == nil {
		return nil, refuse(ErrNotFound, "the policy of %s has no version %d", owner, version)
	}
	return policy, err
}

// SetPolicy replaces the policy of the caller's organisation, for all its
// documents and for the grants already made.
func (*contract) SetPolicy(tx *transaction, text string) (_ *Policy, err error) {
	defer tag(&err)
	owner := tx.caller.Org
	if !tx.caller.Admin {
		return nil, refuse(ErrDenied, "only an admin of %s may set its policy, and %s is not one", owner, tx.caller.Name)
	}
	if err := ValidatePolicy(text); err != nil {
		return nil, err
	}
	current, err := tx.policy(owner)
	if err != nil {
		return nil, err
	}
	if current.Text == text {
		return nil, refuse(ErrUnchanged, "that policy is in force")
	}
	policy := &Policy{
		Owner: owner, Version: current.Version + 1, Text: text,
		Author: tx.caller.Name, TxID: tx.stub.GetTxID(), Time: tx.time,
	}
	for _, key := range []string{policyKey(owner), pastPolicyKey(owner, policy.Version)} {
		if err := tx.putOwned(owner, key, policy); err != nil {
			return nil, err
		}
	}
	return policy, tx.log(KindPolicy, owner, Entry{PolicyVersion: policy.Version})
}

func (tx *transaction) policy(owner string) (*Policy, error) {
	policy, err := getOwned[Policy](tx, owner, policyKey(owner))
	if err == nil && policy == nil {
		return defaultPolicy(owner), nil
	}
	return policy, err
}

func defaultPolicy(owner string) *Policy { return &Policy{Owner: owner, Text: DefaultPolicy} }

// requirePermitted returns those of the types that the caller may open, of which there must be some.
func (tx *transaction) requirePermitted(policy *Policy, anchor *Anchor, types []string, purpose string, now time.Time) ([]string, error) {
	permitted, err := Permitted(policy.Text, Question{tx.caller, *anchor, types, purpose, now})
	if err != nil {
		return nil, refuse(ErrDenied, "version %d of the policy of %s denies the request: %v", policy.Version, policy.Owner, err)
	}
	if len(permitted) == 0 {
		return nil, refuse(ErrDenied, "the policy of %s lets %s open nothing of document %s", policy.Owner, tx.caller.Name, anchor.Batch.Document)
	}
	return permitted, nil
}
