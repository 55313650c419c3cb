// Package server is the HTTP service: Sealbook's own API, Presidio's, and the
// console. It does its work by calling the SDK as the identity of each token.
package server

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"sealbook/client"
	"sealbook/internal/server/token"
	"sealbook/model"
)

// The defaults of [Config].
const (
	DefaultListen      = "127.0.0.1:8750"
	DefaultMaxBody     = 2 << 30
	DefaultMaxRequests = 256
)

// ErrNeedsTLS means that the address would carry documents and tokens over a network in the clear.
var ErrNeedsTLS = errors.New("an address other than loopback needs TLS")

// Config says where a [Server] listens and how much it takes on. Its zero value is safe.
type Config struct {
	// Listen is HOST:PORT. An address other than loopback needs a Certificate.
	Listen      string
	Certificate *tls.Certificate
	// Hosts lists further names by which the service is reached, such as a
	// proxy's. With any, it counts as exposed and wants a token everywhere.
	Hosts []string
	// MaxBody bounds a request's bytes, and MaxRequests the requests under way.
	MaxBody     int64
	MaxRequests int
	Logger      *slog.Logger
}

// A Server serves one home.
type Server struct {
	config   Config
	listener net.Listener
	// exposed says that others than this machine's users can reach the service.
	exposed  bool
	detector *model.Detector
	metrics  *metrics
	outbox   outbox
	// requests and largeBodies hold an element for each that is under way.
	requests, largeBodies slots

	tokens token.Store
	// signIn is the token of owner's identity. It is kept nowhere, and ends with the process.
	signIn string
	owner  *client.Client
	// clients holds a *client.Client for each other identity that has called, so
	// that its concurrent submissions share transactions.
	clients sync.Map
}

// Listen binds the address. The caller keeps c open until [Server.Serve] has returned.
func Listen(c *client.Client, config Config) (*Server, error) {
	config.MaxBody = cmp.Or(config.MaxBody, DefaultMaxBody)
	config.MaxRequests = cmp.Or(config.MaxRequests, DefaultMaxRequests)
	config.Logger = cmp.Or(config.Logger, slog.Default())
	address, err := net.ResolveTCPAddr("tcp", cmp.Or(config.Listen, DefaultListen))
	if err != nil {
		return nil, err
	}
	exposed, err := config.exposure(address.IP)
	if err != nil {
		return nil, err
	}
	detector, err := c.Detector()
	if err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", address)
	if err != nil {
		return nil, err
	}
	return &Server{
		config: config, listener: listener, exposed: exposed, detector: detector, metrics: newMetrics(), outbox: outboxIn(c.Home()),
		requests: make(slots, config.MaxRequests), largeBodies: make(slots, maxLargeBodies()),
		tokens: token.In(c.Home()), signIn: token.New(), owner: c,
	}, nil
}

// exposure reports whether a service on ip can be reached from elsewhere, and refuses that without TLS.
func (c *Config) exposure(ip net.IP) (exposed bool, err error) {
	if !ip.IsLoopback() && c.Certificate == nil {
		return false, fmt.Errorf("%s: %w", c.Listen, ErrNeedsTLS)
	}
	return !ip.IsLoopback() || len(c.Hosts) > 0, nil
}

// URL returns where a browser finds the service.
func (s *Server) URL() string {
	address := s.listener.Addr().String()
	if s.config.Certificate == nil {
		return "http://" + address
	}
	host, port, _ := net.SplitHostPort(address)
	if leaf := s.config.Certificate.Leaf; leaf.VerifyHostname(host) != nil {
		if len(leaf.DNSNames) > 0 {
			host = leaf.DNSNames[0]
		} else if len(leaf.IPAddresses) > 0 {
			host = leaf.IPAddresses[0].String()
		}
	}
	return "https://" + net.JoinHostPort(host, port)
}

// SignInLink opens the console as the identity that runs the service. The token
// is in the fragment, which a browser sends to no server or proxy.
func (s *Server) SignInLink() string { return s.URL() + "/#token=" + s.signIn }

// Serve answers requests until ctx ends, and then finishes those that it has accepted.
func (s *Server) Serve(ctx context.Context) error {
	service := &http.Server{
		Handler:           s.handler(),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(s.config.Logger.Handler(), slog.LevelWarn),
	}
	ctx, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { s.outbox.sweepUntil(ctx, s.config.Logger) })
	var shutdown error
	background.Go(func() {
		<-ctx.Done()
		s.config.Logger.Info("stopping", "requests", len(s.requests))
		shutdown = service.Shutdown(context.WithoutCancel(ctx))
	})

	s.config.Logger.Info("listening", "url", s.URL(), "model", s.detector.ID())
	var err error
	if s.config.Certificate == nil {
		err = service.Serve(s.listener)
	} else {
		service.TLSConfig = &tls.Config{Certificates: []tls.Certificate{*s.config.Certificate}}
		err = service.ServeTLS(s.listener, "", "")
	}
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	stop()
	background.Wait()
	for _, c := range s.clients.Range {
		err = errors.Join(err, c.(*client.Client).Close())
	}
	return errors.Join(err, shutdown)
}

// clientOf returns the one client of an identity.
func (s *Server) clientOf(ctx context.Context, identity string) (*client.Client, error) {
	if identity == s.owner.Identity() {
		return s.owner, nil
	}
	if c, ok := s.clients.Load(identity); ok {
		return c.(*client.Client), nil
	}
	fresh, err := s.owner.As(context.WithoutCancel(ctx), identity)
	if err != nil {
		return nil, err
	}
	c, raced := s.clients.LoadOrStore(identity, fresh)
	if raced {
		err = fresh.Close()
	}
	return c.(*client.Client), err
}
