package main

import (
	"context"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"os"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"sealbook/client"
	"sealbook/internal/server"
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the HTTP API, Presidio's API and the web console",
		Long: `Serve the HTTP API, Presidio's API and the web console; /openapi.json describes the routes.

It prints a sign-in link whose token stands for your identity until the service stops. 'sealbook token create'
makes lasting tokens, for any identity. The log goes to stderr as JSON. Ctrl-C finishes what was accepted.`,
		Example: "  sealbook serve\n  sealbook serve --listen :8443 --tls-cert cert.pem --tls-key key.pem",
		Args:    cobra.NoArgs,
	}
	var config server.Config
	flags := cmd.Flags()
	flags.StringVar(&config.Listen, "listen", server.DefaultListen, "listen on `HOST:PORT`; other than loopback it needs TLS, and tokens everywhere")
	certFile := flags.String("tls-cert", "", "serve HTTPS with the certificate chain in the PEM `FILE`")
	keyFile := flags.String("tls-key", "", "the certificate's private key, in the PEM `FILE`")
	flags.StringSliceVar(&config.Hosts, "allow-host", nil, "also answer to the host `NAME`, as behind a proxy; tokens are then needed everywhere")
	maxBody := flags.String("max-body", humanize.IBytes(server.DefaultMaxBody), "refuse a body over `SIZE` with 413")
	flags.IntVar(&config.MaxRequests, "max-requests", server.DefaultMaxRequests, "refuse more than `N` requests at once with 429")
	var level slog.Level
	flags.TextVar(&level, "log-level", slog.LevelInfo, "log from `LEVEL` up: debug, info, warn or error")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")

	cmd.RunE = a.connected(func(ctx context.Context, c *client.Client, _ []string) error {
		size, err := humanize.ParseBytes(*maxBody)
		if config.MaxBody = int64(size); err != nil || config.MaxBody < 1 || config.MaxRequests < 1 {
			return usagef("--max-body is a size such as 500MB, and --max-requests is at least 1")
		}
		if *certFile != "" {
			certificate, err := tls.LoadX509KeyPair(*certFile, *keyFile)
			if err != nil {
				return err
			}
			config.Certificate = &certificate
		}
		config.Logger = slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
		return a.serve(ctx, c, config)
	})
	return cmd
}

func (a *app) serve(ctx context.Context, c *client.Client, config server.Config) error {
	s, err := server.Listen(c, config)
	switch {
	case errors.Is(err, server.ErrNeedsTLS):
		return usagef("%v: give --tls-cert and --tls-key, or listen on 127.0.0.1", err)
	case errors.As(err, new(*net.AddrError)):
		return usagef("--listen is HOST:PORT: %v", err)
	case err != nil:
		return err
	}
	started := map[string]string{"url": s.URL(), "identity": c.Identity(), "signIn": s.SignInLink()}
	if err := a.report(started, "Sign in as %s: %s\n", c.Identity(), s.SignInLink()); err != nil {
		return err
	}
	return s.Serve(ctx)
}
