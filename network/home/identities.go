package home

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"sealbook/chaincode"
	"sealbook/internal/durable"
	"sealbook/network/identity"
)

const (
	usersDir = "users"
	mspDir   = "msp"
)

var (
	// ErrBadName means that a name is not of the form USER@ORG.
	ErrBadName = errors.New("an identity is named USER@ORG")
	// ErrNoIdentity means that the home lacks an identity.
	ErrNoIdentity = errors.New("no such identity")
	// ErrIdentityExists means that the home already has an identity of that name.
	ErrIdentityExists = errors.New("the identity already exists")
)

func splitName(name string) (user, org string, err error) {
	user, org, ok := strings.Cut(name, "@")
	if !ok {
		return "", "", ErrBadName
	}
	if err := errors.Join(identity.ValidateUser(user), chaincode.ValidateOrg(org)); err != nil {
		return "", "", fmt.Errorf("%w: %w", ErrBadName, err)
	}
	return user, org, nil
}

// MSPDir returns the MSP folder of an identity of this home, for Fabric's own tools.
func (h *Home) MSPDir(id *identity.Identity) string {
	user, org, _ := strings.Cut(id.Name(), "@")
	return h.path(orgsDir, org, usersDir, user, mspDir)
}

// has reports whether the home holds user@org.
func (h *Home) has(user, org string) (bool, error) {
	if found, err := hasName(h.path(orgsDir), org); !found {
		return false, err
	}
	return hasName(h.path(orgsDir, org, usersDir), user)
}

// Identity returns the identity USER@ORG, or the default one if name is empty.
func (h *Home) Identity(name string) (*identity.Identity, error) {
	if name == "" {
		c, err := h.readConfig()
		if err != nil {
			return nil, err
		}
		name = cmp.Or(c.Identities[h.ledger], adminUser+"@"+firstOrg)
	}
	user, org, err := splitName(name)
	if err != nil {
		return nil, err
	}
	found, err := h.has(user, org)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoIdentity, err)
	}
	if !found {
		return nil, fmt.Errorf("%w: %s; 'sealbook identity add %[2]s' makes it", ErrNoIdentity, name)
	}
	return identity.LoadMSP(org, h.path(orgsDir, org, usersDir, user, mspDir))
}

// Identities returns the home's identities, by organisation and then by user.
func (h *Home) Identities() ([]*identity.Identity, error) {
	orgs, err := listDirs(h.path(orgsDir))
	if err != nil {
		return nil, err
	}
	var all []*identity.Identity
	for _, org := range orgs {
		users, err := listDirs(h.path(orgsDir, org, usersDir))
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			id, err := identity.LoadMSP(org, h.path(orgsDir, org, usersDir, user, mspDir))
			if err != nil {
				return nil, err
			}
			all = append(all, id)
		}
	}
	return all, nil
}

// AddIdentity issues the identity USER@ORG. On the embedded ledger it makes the
// organisation too if need be. The user "admin" is the organisation's admin,
// and asking for it again without attributes returns the one that exists.
func (h *Home) AddIdentity(name string, attributes map[string]string) (*identity.Identity, error) {
	user, org, err := splitName(name)
	if err != nil {
		return nil, err
	}
	if user == adminUser && len(attributes) > 0 {
		return nil, fmt.Errorf("%s comes with its organisation and takes no attributes; give them to another user", name)
	}
	ca, err := h.issuer(org)
	if err != nil {
		return nil, err
	}
	if user == adminUser {
		return h.Identity(name)
	}
	id, err := ca.Issue(user, identity.Client, attributes)
	if err != nil {
		return nil, err
	}
	return id, h.store(id, ca.WriteMSP)
}

// issuer returns the CA that can add members to org on the ledger in use.
func (h *Home) issuer(org string) (*identity.CA, error) {
	if h.ledger == Embedded {
		return h.EnsureOrg(org)
	}
	ca, err := h.CA(org)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this home runs on Fabric and has no CA of %s; enrol the user with that organisation's own CA", org)
	}
	return ca, err
}

// ImportIdentity copies into the home an identity that another CA issued.
func (h *Home) ImportIdentity(id *identity.Identity) error { return h.store(id) }

// store publishes a new identity's MSP folder, with whatever else extras write into it.
func (h *Home) store(id *identity.Identity, extras ...func(msp string) error) error {
	user, org, err := splitName(id.Name())
	if err != nil {
		return err
	}
	if _, err := h.has(user, org); err != nil {
		return err
	}
	err = durable.CreateDir(filepath.Dir(h.MSPDir(id)), func(dir string) error {
		for _, write := range append(extras, id.WriteMSP) {
			if err := write(filepath.Join(dir, mspDir)); err != nil {
				return err
			}
		}
		return nil
	})
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w: %s", ErrIdentityExists, id)
	}
	return err
}

// RenewIdentity gives an identity that this home issued a new certificate. Its
// key stays, and so do its grants.
func (h *Home) RenewIdentity(name string) (*identity.Identity, error) {
	id, err := h.Identity(name)
	if err != nil {
		return nil, err
	}
	ca, err := h.CA(id.Org())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("this home has no CA of %s; renew %s with the CA that issued it", id.Org(), id)
	}
	if err != nil {
		return nil, err
	}
	if id, err = ca.Renew(id, time.Time{}); err != nil {
		return nil, err
	}
	return id, id.WriteMSP(h.MSPDir(id))
}
