package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers/legacy"
	"github.com/stretchr/testify/require"

	"sealbook/client"
	"sealbook/network/home"
)

const (
	note  = "Pay USD 41,400.00 😀 and write to meiling.chen@haitong.example about 货物.\n"
	table = "email,amount\nann@north.example,USD 10.00\nbob@south.example,USD 20.00\ncai@east.example,USD 30.00\n"
)

// A service is a running server on a home of its own.
type service struct {
	*Server
	t       testing.TB
	home    *home.Home
	logPath string
	http    *http.Client
	// stop asks for a shutdown and waits for it.
	stop func() error
}

func start(t testing.TB, config Config) *service {
	dir := t.TempDir()
	h, err := home.Open(filepath.Join(dir, "home"))
	require.NoError(t, err)
	c, err := client.New(t.Context(), client.Config{Home: h.Root()})
	require.NoError(t, err)
	log, err := os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	config.Listen, config.Logger = "127.0.0.1:0", slog.New(slog.NewJSONHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	server, err := Listen(c, config)
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	s := &service{Server: server, t: t, home: h, logPath: log.Name(), http: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	s.stop = sync.OnceValue(func() error {
		s.http.CloseIdleConnections()
		cancel()
		return <-served
	})
	t.Cleanup(func() {
		require.NoError(t, s.stop())
		require.NoError(t, c.Close())
		require.NoError(t, log.Close())
	})
	return s
}

// tokenOf adds an identity and returns a token for it.
func (s *service) tokenOf(identity string) string {
	_, err := s.home.AddIdentity(identity, nil)
	require.NoError(s.t, err)
	secret, _, err := s.tokens.Create(identity, "", 0)
	require.NoError(s.t, err)
	return secret
}

// A change adjusts a request before it is sent.
type change func(*http.Request)

func header(name, value string) change { return func(r *http.Request) { r.Header.Set(name, value) } }
func as(token string) change           { return header("Authorization", "Bearer "+token) }
func anonymous(r *http.Request)        { r.Header.Del("Authorization") }

var asJSON = header("Accept", "application/json")

// form makes the body a multipart form of pairs of a name and a value. "field:name" is a file.
func form(pairs ...string) change {
	var buffer bytes.Buffer
	w := multipart.NewWriter(&buffer)
	for i := 0; i < len(pairs); i += 2 {
		var part io.Writer
		if field, name, isFile := strings.Cut(pairs[i], ":"); isFile {
			part, _ = w.CreateFormFile(field, name)
		} else {
			part, _ = w.CreateFormField(field)
		}
		_, _ = io.WriteString(part, pairs[i+1])
	}
	_ = w.Close()
	return func(r *http.Request) {
		r.Body, r.ContentLength = io.NopCloser(bytes.NewReader(buffer.Bytes())), int64(buffer.Len())
		r.Header.Set("Content-Type", w.FormDataContentType())
	}
}

// streamed sends a body of undeclared length.
func streamed(body io.Reader) change {
	return func(r *http.Request) { r.Body, r.GetBody, r.ContentLength = io.NopCloser(body), nil, -1 }
}

// request prepares "METHOD /path" as the identity that runs the service.
func (s *service) request(line, body string, changes ...change) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	req, err := http.NewRequest(method, s.URL()+path, strings.NewReader(body))
	require.NoError(s.t, err)
	for _, change := range append([]change{as(s.signIn)}, changes...) {
		change(req)
	}
	return req
}

type answer struct {
	*http.Response
	t    testing.TB
	body string
}

// do sends a request, and holds the answer to the OpenAPI document if that has the route.
func (s *service) do(line, body string, changes ...change) answer {
	s.t.Helper()
	req := s.request(line, body, changes...)
	response, err := s.http.Do(req)
	require.NoError(s.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.NoError(s.t, conforms()(req, response, data), line)
	return answer{response, s.t, string(data)}
}

func (a answer) is(status int) answer {
	a.t.Helper()
	require.Equal(a.t, status, a.StatusCode, a.body)
	return a
}

// ok returns the body of a successful answer.
func (a answer) ok() string {
	a.t.Helper()
	return a.is(http.StatusOK).body
}

func decode[T any](a answer) (v T) {
	a.t.Helper()
	require.NoError(a.t, json.Unmarshal([]byte(a.body), &v), a.body)
	return v
}

func (s *service) entries(query string) []client.LogEntry {
	return decode[client.LogPage](s.do("GET /v1/log?"+query, "").is(200)).Entries
}

var description = sync.OnceValues(func() (*openapi3.T, error) {
	data, err := openAPIJSON()
	if err != nil {
		return nil, err
	}
	return openapi3.NewLoader().LoadFromData(data)
})

var conforms = sync.OnceValue(func() func(*http.Request, *http.Response, []byte) error {
	spec, err := description()
	if err != nil {
		panic(err)
	}
	anyHost := *spec
	anyHost.Servers = nil
	router, err := legacy.NewRouter(&anyHost)
	if err != nil {
		panic(err)
	}
	return func(req *http.Request, response *http.Response, body []byte) error {
		route, params, err := router.FindRoute(req)
		if err != nil {
			return nil
		}
		input := &openapi3filter.ResponseValidationInput{
			RequestValidationInput: &openapi3filter.RequestValidationInput{Request: req, PathParams: params, Route: route},
			Status:                 response.StatusCode, Header: response.Header, Options: &openapi3filter.Options{IncludeResponseStatus: true},
		}
		return openapi3filter.ValidateResponse(req.Context(), input.SetBodyBytes(body))
	}
})
