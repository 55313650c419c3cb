package embedded

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"sealbook/network"
	"sealbook/network/identity"
)

// Join adds an organisation to the ledger in dir, unless it is a member.
func Join(ctx context.Context, dir string, ca *identity.CA) error {
	org := network.TrustedOrg{Name: ca.Org(), Roots: []string{string(ca.Root())}, PeerOU: string(identity.Peer)}
	store, member := newStore(dir), false
	check := func(s *snapshot) error {
		orgs, err := s.orgs()
		i := slices.IndexFunc(orgs, func(o network.TrustedOrg) bool { return o.Name == org.Name })
		if member = i >= 0; member && !slices.Equal(orgs[i].Roots, org.Roots) {
			return fmt.Errorf("the ledger knows %s by another CA than the one in this home; restore the home from a backup", org.Name)
		}
		return err
	}
	// Looking first keeps a read-only home usable.
	if err := store.view(ctx, check); err != nil || member {
		return err
	}
	return store.update(ctx, func(s *snapshot) (err error) {
		if err := check(s); err != nil || member {
			return err
		}
		if org.Since, err = s.nextBlock(); err != nil {
			return err
		}
		return s.putJSON(orgsBucket, org.Since, org)
	})
}

// orgs returns the organisations, oldest first.
func (s *snapshot) orgs() (orgs []network.TrustedOrg, err error) {
	err = s.tx.Bucket(orgsBucket).ForEach(func(_, value []byte) error {
		orgs = append(orgs, network.TrustedOrg{})
		return s.parseJSON(value, &orgs[len(orgs)-1])
	})
	return orgs, err
}

func (s *snapshot) putJSON(bucket []byte, block uint64, v any) error {
	value, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.tx.Bucket(bucket).Put(number(block), value)
}

func (s *snapshot) parseJSON(value []byte, v any) error {
	if json.Unmarshal(value, v) != nil {
		return damaged(s.dir, "%s is corrupt", indexFile)
	}
	return nil
}
