package server

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/client"
)

// tampered flips a bit in the middle of a sealed file's records, which lie before its receipts.
func tampered(sealed string) string {
	data := []byte(sealed)
	data[700] ^= 1
	return string(data)
}

func TestProveVerifyAndErase(t *testing.T) {
	s := start(t, Config{})
	sealed := s.do("POST /v1/submit?name=t.csv", table).ok()
	report := decode[client.Report](s.do("POST /v1/verify", sealed).is(200))
	assert.Equal(t, "admin@org1", report.Submitter)
	assert.Equal(t, []string{"org1"}, report.Endorsers)

	failure := decode[problem](s.do("POST /v1/verify", tampered(sealed)).is(422))
	assert.Equal(t, new(false), failure.Verified)
	require.NotNil(t, failure.Record, failure.Message)
	s.do("POST /v1/verify", "", form("file:t.sealed", sealed, "original:t.csv", table)).ok()
	s.do("POST /v1/verify", "", form("file:t.sealed", sealed, "original:t.csv", table+"\n")).is(422)

	proof := s.do("POST /v1/prove?type=MONEY&record=2", sealed).ok()
	report = decode[client.Report](s.do("POST /v1/verify", "", form("file:t.proof", proof, "trust:trust.json", s.do("GET /v1/trust", "").ok())).is(200))
	assert.True(t, report.Offline)
	require.Len(t, report.Values, 1)
	assert.Equal(t, "USD 20.00", report.Values[0].Text)

	files := form("file:a.sealed", sealed, "file:b.sealed", tampered(sealed), "file:=c.proof", proof)
	assert.Contains(t, s.do("POST /v1/verify/report", "", files).ok(), "2 of 3 files verified")
	assert.Contains(t, s.do("POST /v1/verify/report?format=csv", "", files).ok(), "\n'=c.proof,verified")

	s.do("POST /v1/erase?record=1,3", sealed).ok()
	rest := s.do("POST /v1/open", sealed)
	assert.Equal(t, "email,amount\nbob@south.example,USD 20.00\n", rest.ok())
	assert.Equal(t, "2", rest.Header.Get("Sealbook-Erased"))
	s.do("POST /v1/erase", sealed).ok()
	s.do("POST /v1/open", sealed).is(410)
	assert.Equal(t, client.Ranges{{From: 0, To: 3}}, decode[client.Report](s.do("POST /v1/verify", sealed).is(200)).Erased)

	first := decode[client.LogPage](s.do("GET /v1/log?kind=erase&limit=1&document="+report.Document.String(), "").is(200))
	require.Len(t, first.Entries, 1)
	assert.Equal(t, []int{1, 3}, s.entries("kind=erase&cursor=" + first.Next + "&document=" + report.Document.String())[0].Erased)
	assert.Equal(t, 3, strings.Count(s.do("GET /v1/log/report?kind=erase&format=csv", "").ok(), "\n"))
}

func TestPolicy(t *testing.T) {
	s := start(t, Config{})
	const moneyForAll = `permit (principal, action, resource == Type::"MONEY");`
	sealed := s.do("POST /v1/submit", note).ok()
	assert.JSONEq(t, `{"types": []}`, s.do("POST /v1/policy/try?reader=other", sealed).ok())
	assert.JSONEq(t, `{"types": ["MONEY"]}`, s.do("POST /v1/policy/try?reader=other", "", form("file:n.sealed", sealed, "policy", moneyForAll)).ok())

	original := s.do("GET /v1/policy", "").ok()
	clerk := as(s.tokenOf("clerk@org1"))
	assert.Contains(t, s.do("GET /v1/whoami", "", clerk).ok(), `"identity":"clerk@org1"`)
	s.do("PUT /v1/policy", moneyForAll, clerk).is(403)
	assert.Equal(t, 1, decode[client.Policy](s.do("PUT /v1/policy", moneyForAll).is(200)).Version)
	assert.Equal(t, []string{"MONEY"}, decode[opened](s.do("POST /v1/open", sealed).is(200)).Types)
	s.do("PUT /v1/policy", original).ok()
	assert.Equal(t, note, s.do("POST /v1/open", sealed).ok())
}

// A large file is checked while the rest of its form is still to come.
func TestPartsAfterALargeFileCount(t *testing.T) {
	s := start(t, Config{})
	document := longTable()
	sealed, trust := s.do("POST /v1/submit?name=t.csv", document).ok(), s.do("GET /v1/trust", "").ok()
	verify := func(parts ...string) answer { return s.do("POST /v1/verify", "", form(parts...)) }
	const file = "file:t.sealed"

	assert.False(t, decode[client.Report](verify(file, sealed).is(200)).Offline)
	assert.True(t, decode[client.Report](verify("trust", trust, file, sealed).is(200)).Offline)
	assert.True(t, decode[client.Report](verify(file, sealed, "trust", trust).is(200)).Offline)
	verify(file, sealed, "trust", start(t, Config{}).do("GET /v1/trust", "").ok()).is(422)
	verify(file, sealed, "original:t.csv", document).ok()
	verify(file, sealed, "original:t.csv", document+"\n").is(422)
	verify("original:t.csv", document+"\n", file, sealed).is(422)
	verify(file, tampered(sealed)).is(422)
	for _, content := range []string{sealed, tampered(sealed)} {
		assert.Contains(t, verify(file, content, "trsut", trust).is(400).body, "no option")
		verify(file, content, file, content).is(400)
	}
	unfinished := "--x\r\nContent-Disposition: form-data; name=file\r\n\r\n" + sealed
	s.do("POST /v1/verify", unfinished, header("Content-Type", "multipart/form-data; boundary=x")).is(400)
}
