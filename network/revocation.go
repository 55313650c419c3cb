package network

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
)

// ErrRevoked means that an organisation has revoked a certificate, or the CA that issued it.
var ErrRevoked = errors.New("has revoked the certificate")

// ForLiveCheck returns a trust under which a revoked peer's endorsement still
// counts. It is only for a caller that also compares the anchors with the
// ledger's: retiring a peer must not fail every file whose receipt it signed.
func (t *Trust) ForLiveCheck() *Trust {
	live := *t
	live.revokedPeersCount = true
	return &live
}

// checkRevocation looks up each certificate of a chain in its issuer's lists. As
// in Fabric's MSP, a list applies whatever its dates: the thief of a key can
// give a signature any time.
func (o *TrustedOrg) checkRevocation(chain []*x509.Certificate) error {
	lists, err := o.revocationLists()
	if err != nil {
		return err
	}
	for i, issuer := range chain[1:] {
		namesIt := func(e x509.RevocationListEntry) bool { return e.SerialNumber.Cmp(chain[i].SerialNumber) == 0 }
		for _, list := range lists {
			// CheckSignatureFrom would ask for a key usage that Fabric does not.
			if slices.ContainsFunc(list.RevokedCertificateEntries, namesIt) &&
				issuer.CheckSignature(list.SignatureAlgorithm, list.RawTBSRevocationList, list.Signature) == nil {
				return fmt.Errorf("%s %w", o.Name, ErrRevoked)
			}
		}
	}
	return nil
}

func (o *TrustedOrg) revocationLists() ([]*x509.RevocationList, error) {
	var lists []*x509.RevocationList
	for _, text := range o.RevocationLists {
		if block, _ := pem.Decode([]byte(text)); block != nil {
			if list, err := x509.ParseRevocationList(block.Bytes); err == nil {
				lists = append(lists, list)
				continue
			}
		}
		return nil, fmt.Errorf("a revocation list of %s is damaged", o.Name)
	}
	return lists, nil
}
