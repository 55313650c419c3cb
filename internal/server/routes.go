package server

import (
	_ "embed"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"sealbook/internal/server/console"
	"sealbook/internal/server/presidio"
)

// access says who may use a route.
type access int

const (
	// anyone may fetch the console's files: they hold no data, and are how one signs in.
	anyone access = iota
	// A probe answers even under overload. Like a stateless route, it needs a token only if the service is exposed.
	probe
	stateless
	// A member route acts as the identity of its token.
	member
	// An eager route is a member route that calls [input.readForm] itself, to start work as the file arrives.
	eager
)

type route struct {
	pattern string
	access  access
	handle  func(*call) error
	// options lists the query parameters or form fields of a member route. It
	// refuses any other, since a misspelt one would change who sees what.
	options []string
}

func (s *Server) routes() []route {
	document := []string{"name", "format", "encoding"}
	sharing := []string{"party", "shareBody"}
	filters := []string{"kind", "owner", "document", "reader"}
	return []route{
		{"POST /v1/submit", member, s.submit, slices.Concat(document, sharing, []string{"corrections"})},
		{"POST /v1/detect", member, detect, append(document, "limit", "fields")},
		{"POST /v1/redact", member, redact, document},
		{"GET /v1/preview", member, preview, sharing},
		{"POST /v1/open", member, open, []string{"purpose", "type", "limit"}},
		{"POST /v1/prove", member, prove, []string{"purpose", "type", "record"}},
		{"POST /v1/find", member, find, []string{"text"}},
		{"POST /v1/erase", member, erase, []string{"record"}},
		{"POST /v1/verify", eager, verify, []string{"trust", "original"}},
		{"POST /v1/verify/report", member, verifyReport, []string{"trust", "format"}},
		{"GET /v1/trust", member, trust, nil},
		{"GET /v1/log", member, logPage, append(filters, "limit", "cursor")},
		{"GET /v1/log/report", member, logReport, append(filters, "format")},
		{"POST /v1/grants/{grant}/revoke", member, revoke, nil},
		{"GET /v1/policy", member, policy, []string{"owner"}},
		{"PUT /v1/policy", member, setPolicy, nil},
		{"POST /v1/policy/try", member, tryPolicy, []string{"policy", "reader", "purpose"}},
		{"GET /v1/whoami", member, s.whoami, nil},

		{"POST /analyze", stateless, s.analyze, nil},
		{"POST /anonymize", stateless, rewriting(presidio.Anonymize), nil},
		{"POST /deanonymize", stateless, rewriting(presidio.Deanonymize), nil},
		{"GET /supportedentities", stateless, listing(presidio.SupportedEntities(s.detector)), nil},
		{"GET /recognizers", stateless, listing([]string{presidio.Recognizer}), nil},
		{"GET /anonymizers", stateless, listing(presidio.Anonymizers()), nil},
		{"GET /deanonymizers", stateless, listing(presidio.Deanonymizers()), nil},

		{"GET /health", probe, health, nil},
		{"GET /metrics", probe, plain(s.metrics.handler()), nil},
		{"GET /openapi.json", probe, openAPI, nil},

		{"GET /{$}", anyone, plain(console.Handler()), nil},
		{"GET /assets/{file}", anyone, plain(console.Handler()), nil},
	}
}

func (s *Server) handler() http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range s.routes() {
		mux.Handle(r.pattern, s.serve(r))
		method, path, _ := strings.Cut(r.pattern, " ")
		methods[path] = append(methods[path], method)
	}
	// The mux's own refusals are not JSON, and would pass by the guards and the log.
	for path, allowed := range methods {
		mux.Handle(path, s.serve(route{pattern: "other", handle: func(c *call) error {
			c.Header().Set("Allow", strings.Join(allowed, ", "))
			return refuse(http.StatusMethodNotAllowed, "method_not_allowed", "this route takes %s", strings.Join(allowed, " or "))
		}}))
	}
	mux.Handle("/", s.serve(route{pattern: "other", handle: func(*call) error {
		return refuse(http.StatusNotFound, "not_found", "there is no such route; /openapi.json lists them")
	}}))
	return mux
}

func plain(h http.Handler) func(*call) error {
	return func(c *call) error {
		h.ServeHTTP(c, c.request)
		return nil
	}
}

func health(c *call) error {
	return c.send("text/plain; charset=utf-8", []byte("Sealbook service is up\n"))
}

func (s *Server) whoami(c *call) error {
	return c.sendJSON(map[string]any{
		"identity": c.client.Identity(), "org": c.client.Org(), "model": s.detector.ID(), "types": s.detector.Types(),
	})
}

//go:embed openapi.yaml
var openAPIYAML []byte

var openAPIJSON = sync.OnceValues(func() ([]byte, error) {
	var description map[string]any
	if err := yaml.Unmarshal(openAPIYAML, &description); err != nil {
		return nil, err
	}
	delete(description, "x-shared") // it only holds YAML's anchors
	return json.MarshalIndent(description, "", "  ")
})

func openAPI(c *call) error {
	description, err := openAPIJSON()
	if err != nil {
		return err
	}
	return c.send(jsonType, description)
}
