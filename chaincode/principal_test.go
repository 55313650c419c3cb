package chaincode

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestUserName(t *testing.T) {
	for commonName, want := range map[string]string{
		"User1@org1.example.com": "User1@org2",
		"admin@org1":             "admin@org2",
		"张伟":                     "张伟@org2",
		"ann\nadmin":             "ann%0Aadmin@org2",
		"":                       "e3b0c44298fc1c14@org2",
	} {
		assert.Equal(t, want, UserName("org2", &x509.Certificate{Subject: pkix.Name{CommonName: commonName}}))
	}
}

func TestAnAffiliationMakesNoAdmin(t *testing.T) {
	for units, want := range map[string]bool{
		"admin": true, "Admin": true, "admin org1 finance": true,
		"client": false, "client org1 Admin": false, "peer ADMIN": false, "": false,
	} {
		p, err := NewPrincipal("org1", &x509.Certificate{Subject: pkix.Name{OrganizationalUnit: strings.Fields(units)}})
		require.NoError(t, err)
		assert.Equal(t, want, p.Admin, units)
	}
}
