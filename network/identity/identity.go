// Package identity holds X.509 identities in Fabric's form, and the small CA
// that issues them for the embedded ledger and the local network.
package identity

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/asn1"
	"encoding/pem"
	"errors"
	"fmt"
	"math/big"
	"time"

	"sealbook/chaincode"
)

// ErrExpired means that a certificate is outside its period of validity.
var ErrExpired = errors.New("certificate not valid now")

// An Identity is a member's certificate with its private key.
type Identity struct {
	cert      *x509.Certificate
	key       crypto.Signer
	principal chaincode.Principal
}

// New returns the identity of a member of org from its certificate and its
// ECDSA or Ed25519 key, both in PEM.
func New(org string, certPEM, keyPEM []byte) (*Identity, error) {
	cert, key, err := parsePair(certPEM, keyPEM)
	if err != nil {
		return nil, err
	}
	return newIdentity(org, cert, key)
}

func newIdentity(org string, cert *x509.Certificate, key crypto.Signer) (*Identity, error) {
	principal, err := chaincode.NewPrincipal(org, cert)
	if err != nil {
		return nil, err
	}
	return &Identity{cert, key, principal}, nil
}

// Name returns USER@ORG.
func (id *Identity) Name() string { return id.principal.Name }

// String keeps the key out of anything that prints an Identity.
func (id *Identity) String() string { return id.Name() }

// Org returns the MSP ID of the identity's organisation.
func (id *Identity) Org() string { return id.principal.Org }

// Principal returns the identity as the contract and its policies see it.
func (id *Identity) Principal() chaincode.Principal { return id.principal }

// Certificate returns the certificate in PEM.
func (id *Identity) Certificate() []byte { return encodeCertificate(id.cert) }

// X509 returns the parsed certificate, which the caller must not change.
func (id *Identity) X509() *x509.Certificate { return id.cert }

// PrivateKey returns the private key in PEM.
func (id *Identity) PrivateKey() []byte { return encodeKey(id.key) }

// CheckValidity returns an [ErrExpired] unless the certificate is valid at now.
func (id *Identity) CheckValidity(now time.Time) error {
	switch {
	case now.After(id.cert.NotAfter):
		return fmt.Errorf("%w: that of %s expired on %s; renew it with 'sealbook identity renew %[2]s', or with the CA that issued it",
			ErrExpired, id, id.cert.NotAfter.Format(time.DateOnly))
	case now.Before(id.cert.NotBefore):
		return fmt.Errorf("%w: that of %s starts at %s; check this machine's clock", ErrExpired, id, id.cert.NotBefore.Format(time.RFC3339))
	}
	return nil
}

// Sign signs a whole message as Fabric does: Ed25519, or ECDSA over its
// SHA-256 with the lower of the two values of S.
func (id *Identity) Sign(message []byte) ([]byte, error) {
	key, ok := id.key.(*ecdsa.PrivateKey)
	if !ok {
		return id.key.Sign(rand.Reader, message, crypto.Hash(0))
	}
	digest := sha256.Sum256(message)
	r, s, err := ecdsa.Sign(rand.Reader, key, digest[:])
	if err != nil {
		return nil, err
	}
	return asn1.Marshal(ecdsaSignature{r, lowS(&key.PublicKey, s)})
}

// Verify reports whether the holder of cert signed message. It refuses an ECDSA
// signature with the higher S, which anyone can make from a valid one.
func Verify(cert *x509.Certificate, message, signature []byte) bool {
	switch key := cert.PublicKey.(type) {
	case ed25519.PublicKey:
		return ed25519.Verify(key, message, signature)
	case *ecdsa.PublicKey:
		var parsed ecdsaSignature
		if _, err := asn1.Unmarshal(signature, &parsed); err != nil {
			return false
		}
		digest := sha256.Sum256(message)
		return lowS(key, parsed.S).Cmp(parsed.S) == 0 && ecdsa.VerifyASN1(key, digest[:], signature)
	}
	return false
}

type ecdsaSignature struct{ R, S *big.Int }

func lowS(key *ecdsa.PublicKey, s *big.Int) *big.Int {
	if negated := new(big.Int).Sub(key.Params().N, s); negated.Cmp(s) < 0 {
		return negated
	}
	return s
}

// ParseCertificate reads the first certificate in PEM text.
func ParseCertificate(certPEM []byte) (*x509.Certificate, error) {
	if block, _ := pem.Decode(certPEM); block != nil {
		if cert, err := x509.ParseCertificate(block.Bytes); err == nil {
			return cert, nil
		}
	}
	return nil, errors.New("not an X.509 certificate in PEM")
}

func parsePair(certPEM, keyPEM []byte) (*x509.Certificate, crypto.Signer, error) {
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err != nil {
		return nil, nil, fmt.Errorf("the certificate and the private key are not a pair in PEM: %w", err)
	}
	switch key := pair.PrivateKey.(type) {
	case *ecdsa.PrivateKey, ed25519.PrivateKey:
		return pair.Leaf, key.(crypto.Signer), nil
	}
	return nil, nil, errors.New("the private key is neither ECDSA nor Ed25519, the kinds that Fabric signs with")
}

func encodeCertificate(cert *x509.Certificate) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert.Raw})
}

func encodeKey(key crypto.Signer) []byte {
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		panic(err) // Every key here was generated or parsed by package x509's own rules.
	}
	return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})
}
