package fabric

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
)

const (
	// maxMessageBytes is the default of Fabric's own nodes.
	maxMessageBytes = 100 << 20
	// pingInterval is above the 60 s under which a peer hangs up on a client.
	pingInterval   = 2 * time.Minute
	connectTimeout = 5 * time.Second
)

// Dial returns a connection to the peer. It connects on first use, and again
// within a second of the peer's return.
func (e Endpoint) Dial() (*grpc.ClientConn, error) {
	transport, err := e.credentials()
	if err != nil {
		return nil, fmt.Errorf("peer %s: %w", e.Name, err)
	}
	return grpc.NewClient("passthrough:///"+e.Address,
		grpc.WithTransportCredentials(transport),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(maxMessageBytes)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingInterval}),
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: firstPause, Multiplier: 1.6, Jitter: 0.2, MaxDelay: longestPause},
			MinConnectTimeout: connectTimeout,
		}))
}

func (e Endpoint) credentials() (credentials.TransportCredentials, error) {
	if e.Plaintext {
		return insecure.NewCredentials(), nil
	}
	config := &tls.Config{ServerName: e.ServerName}
	if len(e.Roots) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(e.Roots) {
			return nil, errors.New("its tlsCACerts hold no certificate in PEM")
		}
	}
	if len(e.ClientCert)+len(e.ClientKey) > 0 {
		pair, err := tls.X509KeyPair(e.ClientCert, e.ClientKey)
		if err != nil {
			return nil, fmt.Errorf("client.tlsCerts: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return credentials.NewTLS(config), nil
}

// A pool is one connection that stands for all the peers of the client's
// organisation. Calls stay with one peer until it fails, so that they read
// what they wrote.
type pool struct {
	endpoints []Endpoint
	conns     []*grpc.ClientConn
	failovers atomic.Uint64
}

func dialPool(endpoints []Endpoint) (*pool, error) {
	if len(endpoints) == 0 {
		return nil, errors.New("no peer to connect to")
	}
	p := &pool{endpoints: endpoints}
	for _, endpoint := range endpoints {
		conn, err := endpoint.Dial()
		if err != nil {
			return nil, errors.Join(err, p.close())
		}
		p.conns = append(p.conns, conn)
	}
	return p, nil
}

func (p *pool) index(failovers uint64) int { return int(failovers % uint64(len(p.conns))) }

// current returns the peer in use, and a function that moves on to the next
// unless another caller already has.
func (p *pool) current() (peer Endpoint, failOver func()) {
	n := p.failovers.Load()
	return p.endpoints[p.index(n)], func() { p.failovers.CompareAndSwap(n, n+1) }
}

func (p *pool) Invoke(ctx context.Context, method string, args, reply any, opts ...grpc.CallOption) error {
	return p.conns[p.index(p.failovers.Load())].Invoke(ctx, method, args, reply, opts...)
}

func (p *pool) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	return p.conns[p.index(p.failovers.Load())].NewStream(ctx, desc, method, opts...)
}

func (p *pool) close() error {
	var err error
	for _, conn := range p.conns {
		err = errors.Join(err, conn.Close())
	}
	return err
}
