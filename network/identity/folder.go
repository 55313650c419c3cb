package identity

import (
	"fmt"
	"os"
	"path/filepath"

	"sealbook/internal/durable"
)

const (
	rootFile    = "ca-cert.pem"
	rootKeyFile = "ca-key.pem"
	tlsPrefix   = "tls"
)

// Save writes the CA's certificates and keys into dir.
func (ca *CA) Save(dir string) error {
	return writeFiles(dir, map[string][]byte{
		rootFile:                ca.Root(),
		rootKeyFile:             encodeKey(ca.members.key),
		tlsPrefix + rootFile:    ca.TLSRoot(),
		tlsPrefix + rootKeyFile: encodeKey(ca.tls.key),
	})
}

// LoadCA reads what [CA.Save] wrote.
func LoadCA(org, dir string) (*CA, error) {
	members, err := loadAuthority(dir, "")
	if err != nil {
		return nil, err
	}
	tls, err := loadAuthority(dir, tlsPrefix)
	if err != nil {
		return nil, err
	}
	return &CA{org, members, tls}, nil
}

func loadAuthority(dir, prefix string) (authority, error) {
	return loadPair(filepath.Join(dir, prefix+rootFile), filepath.Join(dir, prefix+rootKeyFile))
}

func loadPair(certPath, keyPath string) (authority, error) {
	certPEM, err := os.ReadFile(certPath)
	if err != nil {
		return authority{}, err
	}
	keyPEM, err := os.ReadFile(keyPath)
	if err != nil {
		return authority{}, err
	}
	cert, key, err := parsePair(certPEM, keyPEM)
	if err != nil {
		return authority{}, fmt.Errorf("%s: %w", certPath, err)
	}
	return authority{cert, key}, nil
}

// WriteMSP writes the public part of an MSP folder: the roots, and the NodeOUs
// that tell peers from clients. That is all that a channel's configuration
// needs; [Identity.WriteMSP] completes it for a node or a user.
func (ca *CA) WriteMSP(dir string) error {
	config := []byte("NodeOUs:\n  Enable: true\n")
	for _, unit := range []struct {
		field string
		role  Role
	}{{"Client", Client}, {"Peer", Peer}, {"Admin", Admin}, {"Orderer", Orderer}} {
		config = fmt.Appendf(config, "  %sOUIdentifier:\n    Certificate: cacerts/%s\n    OrganizationalUnitIdentifier: %s\n",
			unit.field, rootFile, unit.role)
	}
	return writeFiles(dir, map[string][]byte{
		"config.yaml":                        config,
		"cacerts/" + rootFile:                ca.Root(),
		"tlscacerts/" + tlsPrefix + rootFile: ca.TLSRoot(),
	})
}

// WriteMSP writes the identity's certificate and key into an MSP folder.
func (id *Identity) WriteMSP(dir string) error {
	return writeFiles(dir, map[string][]byte{"signcerts/cert.pem": id.Certificate(), "keystore/priv_sk": id.PrivateKey()})
}

// LoadMSP reads the identity in an MSP folder, as this package, cryptogen or
// Fabric CA wrote it. A keystore keeps the keys of earlier enrolments, so the
// one that matches the certificate is taken.
func LoadMSP(org, dir string) (*Identity, error) {
	certs, err := listFiles(filepath.Join(dir, "signcerts"))
	if err != nil {
		return nil, err
	}
	keys, err := listFiles(filepath.Join(dir, "keystore"))
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		var pair authority
		if pair, err = loadPair(certs[0], key); err == nil {
			return newIdentity(org, pair.cert, pair.key)
		}
	}
	return nil, err
}

// listFiles returns the paths in dir that are not hidden, of which there must be some.
func listFiles(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		if !entry.IsDir() && entry.Name()[0] != '.' {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s is empty", dir)
	}
	return paths, nil
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, data := range files {
		if err := durable.WriteFile(filepath.Join(dir, filepath.FromSlash(name)), data); err != nil {
			return err
		}
	}
	return nil
}
