package server

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOpenAPIDescribesEveryRouteAndOption(t *testing.T) {
	s := start(t, Config{})
	assert.Contains(t, s.do("GET /openapi.json", "", anonymous).ok(), `"openapi": "3.0.3"`)
	spec, err := description()
	require.NoError(t, err)
	require.NoError(t, spec.Validate(t.Context()))

	described := 0
	for _, path := range spec.Paths.Map() {
		described += len(path.Operations())
	}
	routes := slices.DeleteFunc(s.routes(), func(r route) bool { return r.access == anyone })
	assert.Len(t, routes, described)
	for _, r := range routes {
		method, path, _ := strings.Cut(r.pattern, " ")
		require.NotNil(t, spec.Paths.Value(path), r.pattern)
		operation := spec.Paths.Value(path).GetOperation(method)
		require.NotNil(t, operation, r.pattern)
		assert.Equal(t, r.access >= member, operation.Security == nil, "whether %s always needs a token", r.pattern)
		if r.access < member {
			continue
		}
		var options []string
		for _, p := range operation.Parameters {
			if p.Value.In == "query" {
				options = append(options, p.Value.Name)
			}
		}
		if body := operation.RequestBody; body != nil && body.Value.Content["multipart/form-data"] != nil {
			for name := range body.Value.Content["multipart/form-data"].Schema.Value.Properties {
				options = append(options, name)
			}
		}
		assert.ElementsMatch(t, r.options, slices.DeleteFunc(options, func(name string) bool { return name == "file" }), r.pattern)
	}
}

func TestWrongCallsGetJSON(t *testing.T) {
	s := start(t, Config{})
	sealed := s.do("POST /v1/submit?name=t.csv", table).ok()
	for _, c := range []struct {
		line, body string
		status     int
		says       string
	}{
		{"GET /nowhere", "", 404, "no such route"},
		{"GET /v1/submit", "", 405, "takes POST"},
		{"POST /v1/submit?parties=org2=bank", note, 400, `no option "parties"`},
		{"POST /v1/submit?party=org2", note, 400, "ORG=ROLE"},
		{"POST /v1/submit?shareBody=perhaps", note, 400, "true or false"},
		{"POST /v1/submit?shareBody=true&shareBody=false", note, 400, "given twice"},
		{"POST /v1/submit?format=docx", note, 400, "format"},
		{"POST /v1/submit?name=a.json", "{\n\"a\": }", 422, "a.json: line 2"},
		{"POST /v1/erase?record=", sealed, 400, "whole number"},
		{"POST /v1/erase?record=9", sealed, 400, "no record 9"},
		{"POST /v1/find", sealed, 400, "no text"},
		{"POST /v1/redact?name=a.json", "{\n\"a\": }", 422, "a.json: line 2"},
		{"POST /v1/prove", sealed, 400, "type"},
		{"POST /v1/prove?type=IBAN_CODE", sealed, 404, "no IBAN_CODE"},
		{"POST /v1/open", note, 422, "not verified"},
		{"GET /v1/log?document=x", "", 400, "OWNER/ID"},
		{"GET /v1/log/report?format=pdf", "", 400, "html or csv"},
		{"PUT /v1/policy", "permit (", 400, "policy"},
		{"PUT /v1/policy", "{}", 400, "empty"},
		{"POST /analyze", `{"text": 5}`, 400, "Invalid request json"},
		{"POST /analyze", `{"language": "en"}`, 400, "No text provided"},
		{"POST /anonymize", `{"text": "a"}`, 422, "analyzer results"},
		{"GET /supportedentities?language=he", "", 400, "No matching recognizers"},
	} {
		assert.Contains(t, decode[problem](s.do(c.line, c.body).is(c.status)).Message, c.says, c.line)
	}
	s.do("POST /v1/submit", "", form("party", "org2=bank")).is(400)
	s.do("POST /v1/submit?corrections=[]", "", form("file:n.txt", note, "corrections", `[{"record":1,"entities":[]}]`)).is(400)
	s.do("POST /v1/submit", "--x\r\nbroken", header("Content-Type", "multipart/form-data; boundary=x")).is(400)
	assert.Len(t, s.entries("kind=anchor"), 1)
	assert.Empty(t, s.entries("kind=erase"))
}

func TestRedactAndFind(t *testing.T) {
	s := start(t, Config{})
	redacted := s.do("POST /v1/redact?name=t.csv", table).ok()
	assert.Equal(t, "email,amount\n"+strings.Repeat("[EMAIL_ADDRESS_1],[MONEY_1]\n", 3), redacted)

	sealed := s.do("POST /v1/submit?name=t.csv&party=org2=carrier", table).ok()
	search := func(text string) change { return form("file:t.sealed", sealed, "text", text) }
	assert.JSONEq(t, `{"matches": [{"record": 2, "type": "EMAIL_ADDRESS", "path": "email", "text": "bob@south.example"}]}`,
		s.do("POST /v1/find", "", search("Bob@south.example")).ok())
	assert.JSONEq(t, `{"matches": []}`, s.do("POST /v1/find", "", search("dan@west.example")).ok())
	s.do("POST /v1/find", "", search("bob"), as(s.tokenOf("clerk@org2"))).is(403)
}

func TestPresidioRoutes(t *testing.T) {
	s := start(t, Config{})
	const text = `"😀 写信 ann@north.example"`
	const results = `[{"entity_type":"EMAIL_ADDRESS","start":5,"end":22,"score":1,"analysis_explanation":null}]`
	const rest = `, "language": "zh", "entities": ["EMAIL_ADDRESS"]}`
	assert.JSONEq(t, results, s.do("POST /analyze", `{"text": `+text+rest, anonymous).ok())
	assert.JSONEq(t, "["+results+", []]", s.do("POST /analyze", `{"text": [`+text+`, ""]`+rest, anonymous).ok())
	assert.Contains(t, s.do("POST /anonymize", `{"text": `+text+`, "analyzer_results": `+results+`}`, anonymous).ok(), "写信 <EMAIL_ADDRESS>")
	assert.JSONEq(t, `{"text": "a", "items": []}`, s.do("POST /deanonymize", `{"text": "a"}`, anonymous).ok())
	for path, name := range map[string]string{
		"supportedentities?language=en": "LOCATION", "recognizers": "SealbookRecognizer", "anonymizers": "mask", "deanonymizers": "decrypt",
	} {
		assert.Contains(t, decode[[]string](s.do("GET /"+path, "", anonymous).is(200)), name)
	}
}
