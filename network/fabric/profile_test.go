package fabric

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/durable"
	"sealbook/network/identity"
)

func write(t *testing.T, dir, name string, data []byte) string {
	path := filepath.Join(dir, name)
	require.NoError(t, durable.WriteFile(path, data))
	return path
}

func TestProfileForms(t *testing.T) {
	original, err := LoadProfile("testdata/connection-org1.yaml")
	require.NoError(t, err)
	stored, err := original.Marshal()
	require.NoError(t, err)
	asJSON, err := os.ReadFile("testdata/connection-org1.json")
	require.NoError(t, err)

	for name, path := range map[string]string{
		"YAML":             "testdata/connection-org1.yaml",
		"JSON":             "testdata/connection-org1.json",
		"saved on Windows": write(t, t.TempDir(), "p.json", []byte("\ufeff"+strings.ReplaceAll(string(asJSON), "\n", "\r\n"))),
		"stored elsewhere": write(t, t.TempDir(), "p.yaml", stored),
	} {
		t.Run(name, func(t *testing.T) {
			profile, err := LoadProfile(path)
			require.NoError(t, err)
			assert.Equal(t, "Org1MSP", profile.Org())
			assert.Equal(t, "trade", profile.Channel())
			peers, err := profile.Endpoints("Org1MSP")
			require.NoError(t, err)
			var got [][]any
			for _, p := range peers {
				got = append(got, []any{p.Address, p.Plaintext, string(p.Roots), p.ServerName})
			}
			assert.Equal(t, [][]any{
				{"localhost:7051", false, "first root\n", "peer0.org1.example.com"},
				{"localhost:8051", false, "second root\n", "peer1.org1.example.com"},
			}, got)
			_, err = profile.Endpoints("Org2MSP")
			assert.ErrorContains(t, err, "no peer of Org2MSP")
		})
	}
}

func TestBadProfiles(t *testing.T) {
	const orgs = "organizations: {a: {mspid: A, peers: [p]}}\n"
	for text, want := range map[string]string{
		"":                    "needs the sections",
		"a: [":                "line 1",
		orgs + "peers: {p: }": "the peer p has no url",
		orgs + "peers: {p: {url: 'h:1', tlsCACerts: {path: gone.pem}}}": "gone.pem",
		strings.Repeat("#", maxFileBytes+1):                             "larger than 4 MB",
	} {
		_, err := LoadProfile(write(t, t.TempDir(), "p.yaml", []byte(text)))
		assert.ErrorContains(t, err, want)
	}
}

func TestLoadIdentity(t *testing.T) {
	n, dir := newTestNetwork(t), t.TempDir()
	earlier, err := n.ca.Issue("clerk", identity.Client, nil)
	require.NoError(t, err)
	// Fabric CA names a key after its hash, and leaves the key of an earlier enrolment.
	write(t, dir, "clerk/msp/signcerts/cert.pem", n.id.Certificate())
	write(t, dir, "clerk/msp/keystore/0a1b_sk", earlier.PrivateKey())
	write(t, dir, "clerk/msp/keystore/f2e3_sk", n.id.PrivateKey())
	entry, err := json.Marshal(map[string]any{
		"version": 1, "mspId": "org2", "type": "X.509",
		"credentials": map[string]string{"certificate": string(n.id.Certificate()), "privateKey": string(n.id.PrivateKey())},
	})
	require.NoError(t, err)
	for _, name := range []string{"one/clerk.id", "two/clerk.id", "two/other.id"} {
		write(t, dir, name, entry)
	}
	write(t, dir, "hsm.id", []byte(`{"mspId": "org2", "type": "HSM-X.509", "credentials": {"certificate": "x"}}`))

	for path, org := range map[string]string{"clerk/msp": "org2", "clerk": "org2", "one": "", "two/clerk.id": "org9"} {
		id, err := LoadIdentity(filepath.Join(dir, path), org)
		require.NoError(t, err, path)
		assert.Equal(t, "clerk@org2", id.Name())
		assert.Equal(t, n.id.PrivateKey(), id.PrivateKey())
	}
	for path, want := range map[string]string{
		"clerk":                      "name the organisation's MSP ID",
		"two":                        "holds clerk.id, other.id",
		".":                          "hardware module",
		"clerk/msp/keystore":         "neither a user's MSP folder",
		"clerk/msp/keystore/f2e3_sk": "not a wallet's identity",
	} {
		_, err := LoadIdentity(filepath.Join(dir, path), "")
		assert.ErrorContains(t, err, want)
	}
}
