// Package ccaas runs the contract as a service that one organisation's peers
// dial: the package that tells them where it is, the server, and the external
// builder that hands the one to the other.
package ccaas

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"path/filepath"

	"sealbook/internal/durable"
	"sealbook/network/identity"
)

// The content of the folder that [WritePackage] makes.
const (
	// PackageFile is what `peer lifecycle chaincode install` takes.
	PackageFile = "sealbook.tar.gz"
	// ServerDir holds what [Server] needs.
	ServerDir = "server"

	idFile      = "package-id"
	certFile    = "server.crt"
	keyFile     = "server.key"
	peersCAFile = "peers-ca.crt"
)

const (
	label          = "sealbook"
	packageType    = "ccaas"
	connectionFile = "connection.json"
	metadataFile   = "metadata.json"
)

type metadata struct {
	Type  string `json:"type"`
	Label string `json:"label"`
}

type connection struct {
	Address            string `json:"address"`
	DialTimeout        string `json:"dial_timeout"`
	TLSRequired        bool   `json:"tls_required"`
	ClientAuthRequired bool   `json:"client_auth_required"`
	ClientKey          string `json:"client_key"`
	ClientCert         string `json:"client_cert"`
	RootCert           string `json:"root_cert"`
}

// WritePackage makes the new folder dir, with a package for peers that reach
// their server at address and the server's side of it. It returns the package's id.
//
// Whoever can call the server can pose as a peer, feed it any state, and so have
// it unwrap any deposit. It therefore accepts only certificates under a CA that
// is made for this package, and whose key is dropped here.
func WritePackage(dir, address string) (id string, err error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" || port == "" {
		return "", fmt.Errorf("the server's address %q is not HOST:PORT", address)
	}
	ca, err := identity.NewCA(label)
	if err != nil {
		return "", err
	}
	serverCert, serverKey, err := ca.IssueTLS("chaincode", host)
	if err != nil {
		return "", err
	}
	peerCert, peerKey, err := ca.IssueTLS("peer")
	if err != nil {
		return "", err
	}
	archive, err := pack(connection{
		Address: address, DialTimeout: "3s", TLSRequired: true, ClientAuthRequired: true,
		ClientKey: string(peerKey), ClientCert: string(peerCert), RootCert: string(ca.TLSRoot()),
	})
	if err != nil {
		return "", err
	}
	id = PackageID(archive)
	return id, durable.CreateDir(filepath.Clean(dir), func(dir string) error {
		return errors.Join(
			durable.WriteFile(filepath.Join(dir, PackageFile), archive),
			durable.WriteFile(filepath.Join(dir, ServerDir, idFile), []byte(id+"\n")),
			durable.WriteFile(filepath.Join(dir, ServerDir, certFile), serverCert),
			durable.WriteFile(filepath.Join(dir, ServerDir, keyFile), serverKey),
			durable.WriteFile(filepath.Join(dir, ServerDir, peersCAFile), ca.TLSRoot()),
		)
	})
}

// PackageID returns the id that a peer gives to the content of a [PackageFile].
func PackageID(archive []byte) string { return fmt.Sprintf("%s:%x", label, sha256.Sum256(archive)) }

func pack(c connection) ([]byte, error) {
	connectionJSON, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	metadataJSON, err := json.Marshal(metadata{Type: packageType, Label: label})
	if err != nil {
		return nil, err
	}
	code, err := tarGzip(file{connectionFile, connectionJSON})
	if err != nil {
		return nil, err
	}
	return tarGzip(file{metadataFile, metadataJSON}, file{"code.tar.gz", code})
}

type file struct {
	name string
	data []byte
}

func tarGzip(files ...file) ([]byte, error) {
	var out bytes.Buffer
	zipper := gzip.NewWriter(&out)
	archive := tar.NewWriter(zipper)
	for _, f := range files {
		if err := archive.WriteHeader(&tar.Header{Name: f.name, Mode: 0o600, Size: int64(len(f.data))}); err != nil {
			return nil, err
		}
		if _, err := archive.Write(f.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), zipper.Close())
	return out.Bytes(), err
}
