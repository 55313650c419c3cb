package network

import (
	"crypto"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/network/identity"
)

// revoke has the CA of issuer list a certificate, for the organisation of its
// holder, and takes the trust through its file. The list is long out of date.
func (d *draft) revoke(issuer string, id *identity.Identity) (file []byte) {
	dir := d.TempDir()
	require.NoError(d, d.cas[issuer].Save(dir))
	ca, err := tls.LoadX509KeyPair(filepath.Join(dir, "ca-cert.pem"), filepath.Join(dir, "ca-key.pem"))
	require.NoError(d, err)
	then := time.Now().AddDate(-1, 0, 0)
	der, err := x509.CreateRevocationList(rand.Reader, &x509.RevocationList{
		Number: big.NewInt(1), ThisUpdate: then, NextUpdate: then.Add(time.Hour),
		RevokedCertificateEntries: []x509.RevocationListEntry{{SerialNumber: id.X509().SerialNumber, RevocationTime: then}},
	}, ca.Leaf, ca.PrivateKey.(crypto.Signer))
	require.NoError(d, err)
	org := d.trust.org(id.Org())
	org.RevocationLists = append(org.RevocationLists, string(pem.EncodeToMemory(&pem.Block{Type: "X509 CRL", Bytes: der})))
	file, err = d.trust.MarshalJSON()
	require.NoError(d, err)
	d.trust, err = ParseTrust(file)
	require.NoError(d, err)
	return file
}

func TestRevokedPeerFailsAnOfflineCheck(t *testing.T) {
	d := newDraft(t)
	receipt := d.sign()
	verify := func(trust *Trust) error {
		_, _, err := trust.VerifyReceipt(receipt, testDocument)
		return err
	}
	d.revoke("org2", d.issue("org2", identity.Peer))
	assert.NoError(t, verify(d.trust), "another peer is revoked")
	d.revoke("org3", d.signers[1])
	assert.NoError(t, verify(d.trust), "another CA signed the list")

	d.revoke("org2", d.signers[1])
	assert.NoError(t, verify(d.trust.ForLiveCheck()))
	assert.ErrorIs(t, verify(d.trust), ErrBadReceipt)
	assert.ErrorContains(t, verify(d.trust), "org2 has revoked")
}

func TestRevokedMemberSignsNothing(t *testing.T) {
	d, message := newDraft(t), []byte("message")
	id := d.issue("org1", identity.Client)
	signature, err := id.Sign(message)
	require.NoError(t, err)
	d.revoke("org1", id)
	for _, trust := range []*Trust{d.trust, d.trust.ForLiveCheck()} {
		_, err := trust.VerifySignature("org1", id.Certificate(), message, signature)
		assert.ErrorIs(t, err, ErrRevoked)
	}
}

func TestOnlyRevocationListsRaiseTheTrustFilesVersion(t *testing.T) {
	d := newDraft(t)
	file, err := d.trust.MarshalJSON()
	require.NoError(t, err)
	assert.Contains(t, string(file), `"sealbookTrust":1`)
	assert.Contains(t, string(d.revoke("org1", d.signers[0])), `"sealbookTrust":2`)

	d.trust.Orgs[0].RevocationLists[0] = "cut short"
	file, err = d.trust.MarshalJSON()
	require.NoError(t, err)
	_, err = ParseTrust(file)
	assert.ErrorContains(t, err, "revocation list of org1")
}
