package chaincode

import (
	"crypto/x509"
	"crypto/x509/pkix"
	"testing"

	"github.com/stretchr/testify/assert"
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
