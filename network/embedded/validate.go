package embedded

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/statebased"

	"sealbook/network"
)

// validate applies Fabric's checks at commit: the endorsement policies first,
// and then that nothing read has changed.
func (s *snapshot) validate(e *endorsed) error {
	orgs, err := s.orgs()
	if err != nil {
		return err
	}
	if err := s.checkPolicies(e, orgs); err != nil {
		return err
	}
	for key, version := range e.reads {
		if s.record(key).Block != version {
			return fmt.Errorf("%w: a key that it read has changed", network.ErrConflict)
		}
	}
	for _, read := range e.ranges {
		if !maps.Equal(s.versions(read.start, read.end), read.versions) {
			return fmt.Errorf("%w: a range that it read has changed", network.ErrConflict)
		}
	}
	return nil
}

// checkPolicies follows Fabric's order. A key's own policy, as committed, rules
// alone. Failing that, an implicit collection needs its organisation and a public
// key a majority. A transaction that writes nothing needs a majority too.
func (s *snapshot) checkPolicies(e *endorsed, orgs []network.TrustedOrg) error {
	keys := e.writtenKeys()
	needsMajority := len(keys) == 0
	for _, key := range keys {
		var required []string
		switch policy := s.record(key).policy; {
		case len(policy) > 0:
			parsed, err := statebased.NewStateEP(policy)
			if err != nil {
				return fmt.Errorf("%w: the policy of %s is malformed", network.ErrEndorsement, key.key)
			}
			required = parsed.ListOrgs()
		case key.collection != "":
			required = []string{collectionOwner(orgs, key.collection)}
		default:
			needsMajority = true
		}
		for _, org := range required {
			if !slices.Contains(e.endorsers, org) {
				return fmt.Errorf("%w: a write of %s needs %s", network.ErrEndorsement, key.key, org)
			}
		}
	}
	if !needsMajority || isMajority(e.endorsers, orgs) {
		return nil
	}
	if e.call.Majority {
		return fmt.Errorf("%w: an organisation joined meanwhile", network.ErrConflict)
	}
	return fmt.Errorf("%w: it needs a majority of the organisations", network.ErrEndorsement)
}

func isMajority(endorsers []string, orgs []network.TrustedOrg) bool {
	return 2*len(endorsers) > len(orgs)
}
