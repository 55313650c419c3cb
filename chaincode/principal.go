package chaincode

import (
	"crypto/sha256"
	"crypto/x509"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/attrmgr"
)

// A Principal is a member of an organisation, as its certificate describes it.
type Principal struct {
	Org string
	// Name is USER@ORG.
	Name string
	// ID is a digest of the certificate's subject and issuer. It outlives a renewal.
	ID    []byte
	Admin bool
	// Attributes are those of Fabric CA. Only Org vouches for them.
	Attributes map[string]string
}

// NewPrincipal describes the holder of a certificate that org issued.
func NewPrincipal(org string, cert *x509.Certificate) (Principal, error) {
	if err := ValidateOrg(org); err != nil {
		return Principal{}, err
	}
	attributes, err := attrmgr.New().GetAttributesFromCert(cert)
	if err != nil {
		return Principal{}, refuse(ErrInvalid, "the certificate's attributes are malformed")
	}
	// Both names are DER, which says where it ends.
	id := sha256.Sum256(slices.Concat(cert.RawSubject, cert.RawIssuer))
	return Principal{
		Org:        org,
		Name:       UserName(org, cert),
		ID:         id[:],
		Admin:      hasAdminUnit(cert) || attributes.Attrs["sealbook.admin"] == "true",
		Attributes: attributes.Attrs,
	}, nil
}

// hasAdminUnit reports whether NodeOUs make the certificate an admin's. Fabric CA
// also writes a member's affiliation as units, so a client may be of a department "Admin".
func hasAdminUnit(cert *x509.Certificate) bool {
	units := cert.Subject.OrganizationalUnit
	has := func(name string) bool {
		return slices.ContainsFunc(units, func(unit string) bool { return strings.EqualFold(unit, name) })
	}
	return has("admin") && !has("client") && !has("peer") && !has("orderer")
}

// UserName gives USER@ORG for a certificate. USER is its common name up to any
// "@", so no CA can mint a name in another organisation.
func UserName(org string, cert *x509.Certificate) string {
	const maxUserBytes = 256
	user, _, _ := strings.Cut(cert.Subject.CommonName, "@")
	if !isLine(user) {
		user = url.PathEscape(user)
	}
	if user == "" || len(user) > maxUserBytes {
		user = fmt.Sprintf("%.8x", sha256.Sum256(cert.RawSubject))
	}
	return user + "@" + org
}
