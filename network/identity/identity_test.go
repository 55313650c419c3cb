package identity

import (
	"crypto"
	"crypto/ed25519"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newTestCA(t *testing.T) *CA {
	ca, err := NewCA("org1")
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, ca.Save(dir))
	ca, err = LoadCA("org1", dir)
	require.NoError(t, err)
	return ca
}

func TestSignAndVerify(t *testing.T) {
	ca := newTestCA(t)
	_, edwards, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	for _, key := range []crypto.Signer{newKey(), edwards} {
		issued, err := ca.certify(leaf(pkix.Name{CommonName: "ann"}), key)
		require.NoError(t, err)
		id, err := New("org1", issued.Certificate(), issued.PrivateKey())
		require.NoError(t, err)
		// Half of all ECDSA signatures come out with the higher S.
		for range 32 {
			signature, err := id.Sign([]byte("message"))
			require.NoError(t, err)
			require.True(t, Verify(id.X509(), []byte("message"), signature))
			require.False(t, Verify(id.X509(), []byte("massage"), signature))
		}
	}
}

func TestLoadMSPFindsTheCurrentKey(t *testing.T) {
	dir := t.TempDir()
	id, err := newTestCA(t).Issue("ann", Client, nil)
	require.NoError(t, err)
	require.NoError(t, id.WriteMSP(dir))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "keystore", "0a1b_sk"), encodeKey(newKey()), 0o600))
	loaded, err := LoadMSP("org1", dir)
	require.NoError(t, err)
	assert.Equal(t, id.PrivateKey(), loaded.PrivateKey())

	require.NoError(t, os.Remove(filepath.Join(dir, "keystore", "priv_sk")))
	_, err = LoadMSP("org1", dir)
	assert.ErrorContains(t, err, "not a pair")
}

func TestIssueTLS(t *testing.T) {
	ca := newTestCA(t)
	certPEM, keyPEM, err := ca.IssueTLS("peer0", "127.0.0.1", "peer0.example")
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	require.True(t, roots.AppendCertsFromPEM(ca.TLSRoot()))
	for host, valid := range map[string]bool{"127.0.0.1": true, "peer0.example": true, "peer1.example": false} {
		_, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: host})
		assert.Equal(t, valid, err == nil, host)
	}
}
