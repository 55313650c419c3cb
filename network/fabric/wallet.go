package fabric

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sealbook/network/identity"
)

const walletSuffix = ".id"

// LoadIdentity reads an identity as Fabric's tools store it: an MSP folder (or
// the user's folder above it), a wallet's LABEL.id file, or a wallet with one
// identity. An MSP folder does not name its organisation, so mspID must; a
// wallet's own word prevails.
func LoadIdentity(path, mspID string) (*identity.Identity, error) {
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return loadWalletEntry(path)
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var labels []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == "signcerts" && mspID == "":
			return nil, errors.New("neither the connection profile nor an MSP folder says whose it is; name the organisation's MSP ID")
		case name == "signcerts":
			return identity.LoadMSP(mspID, path)
		case name == "msp":
			return LoadIdentity(filepath.Join(path, name), mspID)
		case strings.HasSuffix(name, walletSuffix):
			labels = append(labels, name)
		}
	}
	switch len(labels) {
	case 0:
		return nil, fmt.Errorf("%s is neither a user's MSP folder (signcerts and keystore) nor a wallet (LABEL%s files)", path, walletSuffix)
	case 1:
		return loadWalletEntry(filepath.Join(path, labels[0]))
	}
	return nil, fmt.Errorf("the wallet %s holds %s; name one of these files", path, strings.Join(labels, ", "))
}

// loadWalletEntry reads the form that Fabric's Go, Java and Node wallets share.
func loadWalletEntry(path string) (*identity.Identity, error) {
	data, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	var entry struct {
		MSPID       string
		Credentials struct{ Certificate, PrivateKey string }
	}
	// The decoder's error is dropped, since it could quote the key.
	if json.Unmarshal(bytes.TrimPrefix(data, byteOrderMark), &entry) != nil || entry.MSPID == "" {
		return nil, fmt.Errorf("%s is not a wallet's identity: JSON with mspId and credentials", path)
	}
	if entry.Credentials.PrivateKey == "" {
		return nil, fmt.Errorf("%s holds no private key; keys in a hardware module are not supported", path)
	}
	id, err := identity.New(entry.MSPID, []byte(entry.Credentials.Certificate), []byte(entry.Credentials.PrivateKey))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return id, nil
}
