package network

import (
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sealbook/chaincode"
	"sealbook/network/identity"
)

const (
	// trustVersion adds revocation lists to version 1.
	trustVersion  = 2
	maxTrustBytes = 4 << 20
)

// Trust pins a channel: with it alone, receipts and members' signatures can be
// checked offline.
type Trust struct {
	Channel   string       `json:"channel"`
	Chaincode string       `json:"chaincode"`
	Orgs      []TrustedOrg `json:"organizations"`

	revokedPeersCount bool
}

// A TrustedOrg is one application organisation of the channel.
type TrustedOrg struct {
	// Name is its MSP ID.
	Name string `json:"name"`
	// Roots and Intermediates are its MSP's CA certificates, in PEM.
	Roots         []string `json:"roots"`
	Intermediates []string `json:"intermediates,omitempty"`
	// RevocationLists are its MSP's CRLs, in PEM.
	RevocationLists []string `json:"revocationLists,omitempty"`
	// PeerOU is the organisational unit that marks its peers' certificates.
	PeerOU string `json:"peerOU"`
	// Since is the block in which it joined. A majority of the time before needs no vote of it.
	Since uint64 `json:"since,omitempty"`
}

// trustFields is Trust without its methods.
type trustFields Trust

type trustFile struct {
	Version int `json:"sealbookTrust"`
	trustFields
}

// MarshalJSON gives the trust file. It has version 1 unless it holds revocation
// lists, which a verifier of that version would overlook.
func (t *Trust) MarshalJSON() ([]byte, error) {
	version := 1
	if slices.ContainsFunc(t.Orgs, func(o TrustedOrg) bool { return len(o.RevocationLists) > 0 }) {
		version = trustVersion
	}
	return json.Marshal(trustFile{version, trustFields(*t)})
}

// ParseTrust reads a trust file.
func ParseTrust(data []byte) (*Trust, error) {
	var file trustFile
	// A Windows shell that saves 'sealbook trust' adds a byte-order mark, and may write UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data[:min(len(data), maxTrustBytes)])
	if err != nil || len(data) > maxTrustBytes || json.Unmarshal(text, &file) != nil || file.Version < 1 {
		return nil, errors.New("not a trust file; 'sealbook trust' writes one")
	}
	if file.Version > trustVersion {
		return nil, fmt.Errorf("the trust file has version %d and needs a newer Sealbook", file.Version)
	}
	t := Trust(file.trustFields)
	if t.Channel == "" || t.Chaincode == "" || len(t.Orgs) == 0 {
		return nil, errors.New("the trust file lacks its channel, its chaincode or its organisations")
	}
	for i := range t.Orgs {
		org := &t.Orgs[i]
		if chaincode.ValidateOrg(org.Name) != nil || t.org(org.Name) != org {
			return nil, fmt.Errorf("organisation %d of the trust file has a bad or repeated name", i+1)
		}
		if _, err := org.verifyOptions(); err != nil {
			return nil, err
		}
		if _, err := org.revocationLists(); err != nil {
			return nil, err
		}
	}
	return &t, nil
}

// VerifySignature checks that a member of org signed message, and returns the
// member as USER@ORG.
func (t *Trust) VerifySignature(org string, certPEM, message, signature []byte) (user string, err error) {
	cert, err := identity.ParseCertificate(certPEM)
	if err != nil {
		return "", err
	}
	if err := t.VerifyMember(org, cert); err != nil {
		return "", err
	}
	if !identity.Verify(cert, message, signature) {
		return "", errors.New("the signature does not match")
	}
	return chaincode.UserName(org, cert), nil
}

// VerifyMember checks that a CA of org issued cert and has not revoked it. As
// in Fabric's MSP, the chain is judged at the time of issue, so that what was
// signed outlives the certificate's expiry.
func (t *Trust) VerifyMember(org string, cert *x509.Certificate) error {
	if err := chaincode.ValidateOrg(org); err != nil {
		return err
	}
	trusted := t.org(org)
	if trusted == nil {
		return fmt.Errorf("%s is not among the trusted organisations; if it joined later, get a new trust file", org)
	}
	options, err := trusted.verifyOptions()
	if err != nil {
		return err
	}
	options.CurrentTime = cert.NotBefore.Add(time.Second)
	chains, err := cert.Verify(options)
	if err != nil || cert.IsCA {
		return fmt.Errorf("the certificate is not one that the trusted CA of %s issued to a member", org)
	}
	for _, chain := range chains {
		if err := trusted.checkRevocation(chain); err != nil {
			return err
		}
	}
	return nil
}

func (t *Trust) org(name string) *TrustedOrg {
	i := slices.IndexFunc(t.Orgs, func(o TrustedOrg) bool { return o.Name == name })
	if i < 0 {
		return nil
	}
	return &t.Orgs[i]
}

func (o *TrustedOrg) verifyOptions() (x509.VerifyOptions, error) {
	roots, rootsOK := certPool(o.Roots)
	intermediates, intermediatesOK := certPool(o.Intermediates)
	if len(o.Roots) == 0 || !rootsOK || !intermediatesOK {
		return x509.VerifyOptions{}, fmt.Errorf("the trusted certificates of %s are missing or damaged", o.Name)
	}
	return x509.VerifyOptions{Roots: roots, Intermediates: intermediates, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}, nil
}

func certPool(pems []string) (*x509.CertPool, bool) {
	pool := x509.NewCertPool()
	for _, text := range pems {
		if !pool.AppendCertsFromPEM([]byte(text)) {
			return nil, false
		}
	}
	return pool, true
}
