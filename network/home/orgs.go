package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"sealbook/chaincode"
	"sealbook/internal/durable"
	"sealbook/network/identity"
)

const (
	orgsDir     = "orgs"
	caDir       = "ca"
	keyringFile = "wrapping-keys.json"
)

// CA returns the CA of an organisation that was made in this home.
func (h *Home) CA(org string) (*identity.CA, error) {
	if err := chaincode.ValidateOrg(org); err != nil {
		return nil, err
	}
	return identity.LoadCA(org, h.path(orgsDir, org, caDir))
}

// EnsureOrg returns an organisation's CA. If the home lacks the organisation,
// it first makes it, with a wrapping key and the identity admin@org.
func (h *Home) EnsureOrg(org string) (*identity.CA, error) {
	if err := chaincode.ValidateOrg(org); err != nil {
		return nil, err
	}
	found, err := hasName(h.path(orgsDir), org)
	if err != nil {
		return nil, err
	}
	if !found {
		err := durable.CreateDir(h.path(orgsDir, org), func(dir string) error { return createOrg(dir, org) })
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	return h.member(context.Background(), org)
}

func createOrg(dir, org string) error {
	ca, err := identity.NewCA(org)
	if err != nil {
		return err
	}
	admin, err := ca.Issue(adminUser, identity.Admin, nil)
	if err != nil {
		return err
	}
	msp := filepath.Join(dir, usersDir, adminUser, mspDir)
	return errors.Join(
		ca.Save(filepath.Join(dir, caDir)),
		ca.WriteMSP(msp),
		admin.WriteMSP(msp),
		durable.WriteFile(filepath.Join(dir, keyringFile), chaincode.NewKeyring().Marshal()),
	)
}

// KeyringPath returns where the home keeps an organisation's wrapping keys.
func (h *Home) KeyringPath(org string) string { return h.path(orgsDir, org, keyringFile) }

// Keyring returns an organisation's wrapping keys. A lost file is an error and
// is never replaced: new keys would hide that the old records cannot be opened.
func (h *Home) Keyring(org string) (*chaincode.Keyring, error) {
	if err := chaincode.ValidateOrg(org); err != nil {
		return nil, err
	}
	return chaincode.LoadKeyring(h.KeyringPath(org))
}

// listDirs returns the names of the finished folders in dir, which need not exist.
func listDirs(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		if entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// hasName reports whether dir has a folder of exactly that name. One that
// differs only in letter case is an error: it is a slip on any system, and the
// same folder on some.
func hasName(dir, name string) (bool, error) {
	names, err := listDirs(dir)
	for _, other := range names {
		if other == name {
			return true, nil
		}
		if strings.EqualFold(other, name) {
			return false, fmt.Errorf("this home has %s, which differs from %s only in letter case", other, name)
		}
	}
	return false, err
}
