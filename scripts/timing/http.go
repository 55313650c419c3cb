package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// service starts the service on a free loopback port.
func (b *bench) service(ctx context.Context) (c calls, stop func(), err error) {
	cmd := b.command(ctx, "serve", "--json", "--listen", "127.0.0.1:0", "--log-level", "error")
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, nil, err
	}
	stop = func() { _, _ = cmd.Process.Kill(), cmd.Wait() }
	var started struct{ URL, SignIn string }
	if err := json.NewDecoder(stdout).Decode(&started); err != nil {
		stop()
		return nil, nil, err
	}
	_, token, _ := strings.Cut(started.SignIn, "#token=")
	s := endpoint{started.URL, token}

	onSealed := func(route string) func(context.Context, string, string) error {
		return func(ctx context.Context, _, sealed string) error { return s.post(ctx, route, sealed, io.Discard) }
	}
	named := func(route, document string) string {
		return route + "?name=" + url.QueryEscape(filepath.Base(document))
	}
	return calls{
		"detect": func(ctx context.Context, document, _ string) error {
			return s.post(ctx, named("detect", document), document, io.Discard)
		},
		"redact": func(ctx context.Context, document, _ string) error {
			return s.post(ctx, named("redact", document), document, io.Discard)
		},
		"submit": func(ctx context.Context, document, sealed string) error {
			out, err := os.Create(sealed)
			if err != nil {
				return err
			}
			return errors.Join(s.post(ctx, named("submit", document), document, out), out.Close())
		},
		"log": func(ctx context.Context, _, _ string) error {
			return s.call(ctx, http.MethodGet, "log", nil, io.Discard)
		},
		"open":   onSealed("open"),
		"verify": onSealed("verify"),
		"prove":  onSealed("prove?type=" + provedType),
		"find":   onSealed("find?text=" + url.QueryEscape(soughtName)),
		"erase":  onSealed("erase"),
	}, stop, nil
}

type endpoint struct{ url, token string }

func (s endpoint) post(ctx context.Context, route, file string, out io.Writer) error {
	body, err := os.Open(file)
	if err != nil {
		return err
	}
	defer body.Close()
	return s.call(ctx, http.MethodPost, route, body, out)
}

func (s endpoint) call(ctx context.Context, method, route string, body io.Reader, out io.Writer) error {
	request, err := http.NewRequestWithContext(ctx, method, s.url+"/v1/"+route, body)
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", route, response.Status)
	}
	_, err = io.Copy(out, response.Body)
	return err
}
