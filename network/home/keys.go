package home

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/gofrs/flock"

	"sealbook/chaincode"
	"sealbook/internal/durable"
)

// CreateKeyring gives an organisation its first wrapping key. If it has some,
// the error is [fs.ErrExist].
func (h *Home) CreateKeyring(org string) (*chaincode.Keyring, error) {
	return h.updateKeyring(org, func(path string) (*chaincode.Keyring, error) {
		if _, err := os.Lstat(path); err == nil {
			return nil, &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
		}
		return chaincode.NewKeyring(), nil
	})
}

// RotateKeyring adds a key that wraps from now on. The older ones stay.
func (h *Home) RotateKeyring(org string) (*chaincode.Keyring, error) {
	return h.updateKeyring(org, func(path string) (*chaincode.Keyring, error) {
		keyring, err := chaincode.LoadKeyring(path)
		if err != nil {
			return nil, err
		}
		return keyring.Rotate(), nil
	})
}

// RestoreKeyring adds the keys of a backup, and drops none. The backup's newest
// key wraps from now on if the home lacked it, which is how a rotation reaches
// the organisation's other clients.
func (h *Home) RestoreKeyring(org string, backup *chaincode.Keyring) (*chaincode.Keyring, error) {
	return h.updateKeyring(org, func(path string) (*chaincode.Keyring, error) {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return backup, nil
		}
		if err != nil {
			return nil, err
		}
		held, err := chaincode.ParseKeyring(data)
		if err != nil {
			// Some keys may yet be recovered from it by hand.
			return backup, durable.WriteFile(fmt.Sprintf("%s.unreadable-%.4x", path, sha256.Sum256(data)), data)
		}
		if ids := backup.IDs(); slices.Contains(held.IDs(), ids[len(ids)-1]) {
			return held.Merge(backup), nil
		}
		return backup.Merge(held), nil
	})
}

// updateKeyring holds a lock, since of two changes at once, one's key would be lost.
func (h *Home) updateKeyring(org string, change func(path string) (*chaincode.Keyring, error)) (*chaincode.Keyring, error) {
	if err := chaincode.ValidateOrg(org); err != nil {
		return nil, err
	}
	path := h.KeyringPath(org)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	defer lock.Close()
	keyring, err := change(path)
	if err != nil {
		return nil, err
	}
	return keyring, durable.WriteFile(path, keyring.Marshal())
}
