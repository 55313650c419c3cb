package server

import (
	"crypto/tls"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const analyzeBody = `{"text": "ann@north.example", "language": "en"}`

func host(name string) change { return func(r *http.Request) { r.Host = name } }

// line returns a request line that reaches a route.
func (r route) line() string {
	return strings.NewReplacer("{$}", "", "{file}", "main.js", "{grant}", "00").Replace(r.pattern)
}

func TestWhichRoutesNeedAToken(t *testing.T) {
	for _, hosts := range [][]string{nil, {"sealbook.example"}} {
		s := start(t, Config{Hosts: hosts})
		for _, r := range s.routes() {
			isConsole := r.line() == "GET /" || strings.Contains(r.pattern, "/assets/")
			needs := strings.Contains(r.pattern, " /v1/") || hosts != nil && !isConsole
			assert.Equal(t, needs, s.do(r.line(), "", anonymous).StatusCode == 401, "%s with hosts %v", r.pattern, hosts)
			assert.Equal(t, needs, s.do(r.line(), "", as("sbt_WRONG")).StatusCode == 401, r.pattern)
		}
	}
}

func TestRevokedTokenEndsAtOnce(t *testing.T) {
	s := start(t, Config{})
	secret, info, err := s.tokens.Create("admin@org1", "", time.Hour)
	require.NoError(t, err)
	s.do("GET /v1/whoami", "", as(secret)).ok()
	require.NoError(t, s.tokens.Revoke(info.ID))
	assert.Contains(t, s.do("GET /v1/whoami", "", as(secret)).is(401).Header.Get("WWW-Authenticate"), "Bearer")
}

func TestOtherSitesAreRefused(t *testing.T) {
	s := start(t, Config{})
	for _, r := range s.routes() {
		assert.Equal(t, "wrong_host", decode[problem](s.do(r.line(), "", host("other.example")).is(403)).Code)
		assert.Equal(t, "wrong_origin", decode[problem](s.do(r.line(), "", header("Origin", "https://other.example")).is(403)).Code)
	}
	for name, status := range map[string]int{"localhost:9": 200, "[::1]:9": 200, "localhost.example": 403, "127.0.0.1.example": 403} {
		s.do("GET /health", "", host(name)).is(status)
	}
	for origin, status := range map[string]int{s.URL(): 200, "null": 403, "http://127.0.0.1:1": 403} {
		s.do("POST /analyze", analyzeBody, header("Origin", origin)).is(status)
	}
	assert.Contains(t, s.do("GET /", "").Header.Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
}

func TestOnlyLoopbackGoesWithoutTLSAndTokens(t *testing.T) {
	for _, ip := range []net.IP{nil, net.IPv4zero, net.IPv6unspecified, net.ParseIP("192.0.2.1")} {
		_, err := new(Config).exposure(ip)
		assert.ErrorIs(t, err, ErrNeedsTLS)
		exposed, err := (&Config{Certificate: new(tls.Certificate)}).exposure(ip)
		assert.NoError(t, err)
		assert.True(t, exposed)
	}
	exposed, err := new(Config).exposure(net.IPv6loopback)
	assert.NoError(t, err)
	assert.False(t, exposed)
}

func TestTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // of its certificate, which is for 127.0.0.1 and example.com
	defer lender.Close()
	certificate := lender.TLS.Certificates[0]
	certificate.Leaf = lender.Certificate()
	s := start(t, Config{Certificate: &certificate})
	s.http = lender.Client()
	s.http.Transport.(*http.Transport).ForceAttemptHTTP2 = true

	assert.True(t, strings.HasPrefix(s.SignInLink(), "https://127.0.0.1:"))
	assert.Equal(t, note, s.do("POST /v1/open", s.do("POST /v1/submit", note, host("example.com")).ok()).ok())
	s.do("POST /v1/submit", note, anonymous).is(401)
	s.do("GET /health", "", host("other.example")).is(403)
	s.do("GET /health", "", header("Origin", strings.Replace(s.URL(), "https", "http", 1))).is(403)
}

func TestOversizedBody(t *testing.T) {
	s := start(t, Config{MaxBody: 4000})
	long := table + strings.Repeat("dan@west.example,USD 40.00\n", 100_000)
	for _, line := range []string{"POST /v1/submit", "POST /v1/verify", "POST /v1/open", "POST /analyze"} {
		s.do(line, long).is(413)
		s.do(line, "", form("file:t.csv", long)).is(413)
	}
	s.do("POST /v1/submit?name=t.csv", "", streamed(strings.NewReader(long))).is(413)
	assert.Empty(t, s.entries(""))
	s.do("POST /v1/submit", table).ok()

	start(t, Config{}).do("POST /analyze", strings.Repeat(" ", maxHeldBytes)+analyzeBody).is(413)
}

// begin starts a submission that is under way until the returned function ends its body.
func (s *service) begin() (end func() answer) {
	body, w := io.Pipe()
	answers, before := make(chan answer, 1), len(s.requests)
	go func() {
		defer close(answers)
		answers <- s.do("POST /v1/submit", "", streamed(body))
	}()
	_, err := io.WriteString(w, note)
	require.NoError(s.t, err)
	require.Eventually(s.t, func() bool { return len(s.requests) > before }, time.Minute, time.Millisecond)
	return func() answer {
		require.NoError(s.t, w.Close())
		return <-answers
	}
}

func TestOverload(t *testing.T) {
	s := start(t, Config{MaxRequests: 1})
	end := s.begin()
	assert.Equal(t, "1", s.do("POST /v1/submit", note).is(429).Header.Get("Retry-After"))
	s.do("POST /analyze", analyzeBody).is(429)
	s.do("GET /health", "").ok()
	// A refusal is sent before it is counted.
	assert.Eventually(t, func() bool {
		return strings.Contains(s.do("GET /metrics", "").ok(), `sealbook_http_requests_total{route="POST /analyze",status="429"} 1`)
	}, time.Minute, 10*time.Millisecond)
	end().ok()
	assert.Len(t, s.entries(""), 1)

	for s.largeBodies.take() {
	}
	large := strings.Repeat(" ", largeBodyBytes) + analyzeBody
	s.do("POST /analyze", large).is(429)
	s.do("POST /analyze", "", streamed(strings.NewReader(large))).is(429)
	s.do("POST /analyze", analyzeBody).ok()
	s.largeBodies.give()
	s.do("POST /analyze", large).ok()
	s.do("POST /analyze", large).ok()
}

func TestShutdownFinishesWhatWasAccepted(t *testing.T) {
	s := start(t, Config{})
	end := s.begin()
	stopped := make(chan error)
	go func() { stopped <- s.stop() }()
	require.Eventually(t, func() bool {
		log, _ := os.ReadFile(s.logPath)
		return strings.Contains(string(log), `"msg":"stopping","requests":1`)
	}, time.Minute, time.Millisecond)

	sealed := end().ok()
	require.NoError(t, <-stopped)
	_, err := s.owner.Verify(t.Context(), strings.NewReader(sealed))
	assert.NoError(t, err)
}

func TestBrokenUploadAnchorsNothing(t *testing.T) {
	s := start(t, Config{})
	broken := io.MultiReader(strings.NewReader(longTable()[:spoolMemoryBytes/4]), iotest.ErrReader(io.ErrClosedPipe))
	_, err := s.http.Do(s.request("POST /v1/submit?name=t.csv", "", streamed(broken)))
	require.Error(t, err)
	require.Eventually(t, func() bool {
		return strings.Contains(s.do("GET /metrics", "").body, `route="POST /v1/submit",status="400"`)
	}, time.Minute, 10*time.Millisecond)
	assert.Empty(t, s.entries(""))
}
