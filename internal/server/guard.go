package server

import (
	"crypto/subtle"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// secure sets the headers of every response. The console replaces the policy with its own.
func secure(h http.Header) {
	h.Set("Cache-Control", "no-store")
	h.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
}

// checkSite keeps out the pages of other sites, which a browser lets call
// loopback: directly, when they show in Origin, or by pointing a name of their
// own at it, when they show in Host.
func (s *Server) checkSite(req *http.Request) error {
	if !s.answersTo((&url.URL{Host: req.Host}).Hostname()) {
		return refuse(http.StatusForbidden, "wrong_host", "this service does not answer to that host name; see serve --allow-host")
	}
	origin := req.Header.Get("Origin")
	same := strings.EqualFold(origin, "https://"+req.Host) || req.TLS == nil && strings.EqualFold(origin, "http://"+req.Host)
	if origin != "" && !same {
		return refuse(http.StatusForbidden, "wrong_origin", "requests from the pages of other sites are refused")
	}
	return nil
}

func (s *Server) answersTo(host string) bool {
	isHost := func(name string) bool { return strings.EqualFold(name, host) }
	return isHost("localhost") || net.ParseIP(host).IsLoopback() || slices.ContainsFunc(s.config.Hosts, isHost) ||
		s.config.Certificate != nil && s.config.Certificate.Leaf.VerifyHostname(host) == nil
}

// authenticate returns the identity of a request's bearer token.
func (s *Server) authenticate(req *http.Request) (string, error) {
	scheme, bearer, _ := strings.Cut(req.Header.Get("Authorization"), " ")
	bearer = strings.TrimSpace(bearer)
	if !strings.EqualFold(scheme, "Bearer") || bearer == "" {
		return "", refuse(http.StatusUnauthorized, "unauthorized",
			"send the header 'Authorization: Bearer TOKEN', with the token of the sign-in link or of 'sealbook token create'")
	}
	if subtle.ConstantTimeCompare([]byte(bearer), []byte(s.signIn)) == 1 {
		return s.owner.Identity(), nil
	}
	return s.tokens.Identity(bearer)
}
