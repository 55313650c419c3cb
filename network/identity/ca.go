package identity

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/attrmgr"

	"sealbook/chaincode"
)

// A Role is the organisational unit by which Fabric's NodeOUs classify a certificate.
type Role string

// The roles of Fabric.
const (
	Client  Role = "client"
	Admin   Role = "admin"
	Peer    Role = "peer"
	Orderer Role = "orderer"
)

const (
	rootYears   = 50
	memberYears = 10
	// backdate lets a machine whose clock is behind accept a new certificate.
	backdate          = time.Hour
	maxUserLength     = 64
	maxAttributeBytes = 4096
)

// A CA issues one organisation's certificates. TLS has a root of its own, so a
// TLS certificate is never a member's.
type CA struct {
	org          string
	members, tls authority
}

type authority struct {
	cert *x509.Certificate
	key  crypto.Signer
}

// NewCA makes the roots of a new organisation, whose MSP ID is org.
func NewCA(org string) (*CA, error) {
	if err := chaincode.ValidateOrg(org); err != nil {
		return nil, err
	}
	members, err := newAuthority(org, "ca")
	if err != nil {
		return nil, err
	}
	tls, err := newAuthority(org, "tlsca")
	if err != nil {
		return nil, err
	}
	return &CA{org, members, tls}, nil
}

func newAuthority(org, name string) (authority, error) {
	template := &x509.Certificate{
		Subject:               pkix.Name{Organization: []string{org}, CommonName: name + "." + org},
		NotBefore:             time.Now().Add(-2 * backdate),
		NotAfter:              time.Now().AddDate(rootYears, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageCertSign | x509.KeyUsageCRLSign,
		BasicConstraintsValid: true,
		IsCA:                  true,
	}
	key := newKey()
	cert, err := authority{template, key}.sign(template, key)
	return authority{cert, key}, err
}

// Org returns the organisation's MSP ID.
func (ca *CA) Org() string { return ca.org }

// Root returns the members' root certificate in PEM.
func (ca *CA) Root() []byte { return encodeCertificate(ca.members.cert) }

// TLSRoot returns the TLS root certificate in PEM.
func (ca *CA) TLSRoot() []byte { return encodeCertificate(ca.tls.cert) }

// Issue makes the identity user@org, with attributes in Fabric CA's form.
func (ca *CA) Issue(user string, role Role, attributes map[string]string) (*Identity, error) {
	if err := ValidateUser(user); err != nil {
		return nil, err
	}
	template := leaf(pkix.Name{Organization: []string{ca.org}, OrganizationalUnit: []string{string(role)}, CommonName: user})
	if len(attributes) > 0 {
		value, err := json.Marshal(attrmgr.Attributes{Attrs: attributes})
		if err != nil || len(value) > maxAttributeBytes {
			return nil, fmt.Errorf("a certificate's attributes take at most %d bytes", maxAttributeBytes)
		}
		template.ExtraExtensions = []pkix.Extension{{Id: attrmgr.AttrOID, Value: value}}
	}
	return ca.certify(template, newKey())
}

// Renew gives id a new certificate with the same name, role, attributes and
// key, valid until the given time, or for the usual period if that is zero.
func (ca *CA) Renew(id *Identity, until time.Time) (*Identity, error) {
	if id.cert.CheckSignatureFrom(ca.members.cert) != nil {
		return nil, fmt.Errorf("another CA issued the certificate of %s; renew it there", id)
	}
	template := leaf(id.cert.Subject)
	if !until.IsZero() {
		template.NotAfter = until
	}
	template.ExtraExtensions = slices.DeleteFunc(slices.Clone(id.cert.Extensions), func(e pkix.Extension) bool {
		return !e.Id.Equal(attrmgr.AttrOID)
	})
	return ca.certify(template, id.key)
}

// IssueTLS makes a certificate and key, in PEM, for a server at the given host
// names or addresses. It serves a client too.
func (ca *CA) IssueTLS(name string, hosts ...string) (certPEM, keyPEM []byte, err error) {
	template := leaf(pkix.Name{Organization: []string{ca.org}, CommonName: name})
	template.ExtKeyUsage = []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth}
	for _, host := range hosts {
		if ip := net.ParseIP(host); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, host)
		}
	}
	key := newKey()
	cert, err := ca.tls.sign(template, key)
	if err != nil {
		return nil, nil, err
	}
	return encodeCertificate(cert), encodeKey(key), nil
}

// ValidateUser checks that user can be the first half of USER@ORG, and a folder's name.
func ValidateUser(user string) error {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
	}
	if user == "" || utf8.RuneCountInString(user) > maxUserLength || strings.ContainsFunc(user, foreign) || strings.IndexAny(user, "._-") == 0 {
		return fmt.Errorf("a user's name is up to %d letters, digits and . _ -, and starts with a letter or digit", maxUserLength)
	}
	return nil
}

func (ca *CA) certify(template *x509.Certificate, key crypto.Signer) (*Identity, error) {
	cert, err := ca.members.sign(template, key)
	if err != nil {
		return nil, err
	}
	return newIdentity(ca.org, cert, key)
}

func leaf(subject pkix.Name) *x509.Certificate {
	return &x509.Certificate{
		Subject:               subject,
		NotBefore:             time.Now().Add(-backdate),
		NotAfter:              time.Now().AddDate(memberYears, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature,
		BasicConstraintsValid: true,
	}
}

func (a authority) sign(template *x509.Certificate, key crypto.Signer) (*x509.Certificate, error) {
	der, err := x509.CreateCertificate(rand.Reader, template, a.cert, key.Public(), a.key)
	if err != nil {
		return nil, err
	}
	return x509.ParseCertificate(der)
}

func newKey() crypto.Signer {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		panic(err) // The system's randomness does not fail.
	}
	return key
}
