package localnet

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	lifecycle "github.com/hyperledger/fabric-admin-sdk/pkg/chaincode"
	"github.com/hyperledger/fabric-admin-sdk/pkg/channel"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"sealbook/network/ccaas"
)

const (
	attemptTimeout = 15 * time.Second
	catchUpTimeout = 30 * time.Second
)

// deploy takes running nodes to a working contract. Each step first looks
// whether it is done, so it serves a restart and an interrupted start as well.
func (n *Network) deploy(ctx context.Context, p plan) error {
	data, err := os.ReadFile(filepath.Join(n.dir, genesisFile))
	if err != nil {
		return err
	}
	var genesis common.Block
	if err := proto.Unmarshal(data, &genesis); err != nil {
		return err
	}
	group, joining := errgroup.WithContext(ctx)
	for _, node := range p.all(Orderer) {
		group.Go(func() error {
			return until(joining, "joining "+node.Name, func(context.Context) error { return n.joinOrderer(node, &genesis) })
		})
	}
	group.Go(func() error {
		return n.onPeers(joining, func(ctx context.Context, a *admin) error { return a.join(ctx, &genesis) })
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if err := n.Install(ctx, Chaincode, nil, func(org string) string { return n.NodeDir(serverName(org)) }); err != nil {
		return err
	}
	err = n.onPeers(ctx, func(ctx context.Context, a *admin) error {
		return until(ctx, "calling the contract on "+a.peer.Name, a.callContract)
	})
	if err != nil {
		return err
	}
	return n.catchUp(ctx)
}

// catchUp gives peers that were stopped some time to commit what the others
// have. One that needs longer is working all the same, so that is no failure.
func (n *Network) catchUp(ctx context.Context) error {
	var (
		mu      sync.Mutex
		highest uint64
	)
	waiting, cancel := context.WithTimeout(ctx, catchUpTimeout)
	defer cancel()
	err := n.onPeers(waiting, func(ctx context.Context, a *admin) error {
		height, err := a.height(ctx)
		mu.Lock()
		defer mu.Unlock()
		highest = max(highest, height)
		return err
	})
	if err == nil {
		err = n.onPeers(waiting, func(ctx context.Context, a *admin) error {
			return until(ctx, "catching up on "+a.peer.Name, func(ctx context.Context) error {
				if height, err := a.height(ctx); err != nil || height >= highest {
					return err
				}
				return errors.New("it is behind")
			})
		})
	}
	if errors.Is(waiting.Err(), context.DeadlineExceeded) {
		return nil
	}
	return err
}

// Install deploys a chaincode as a service under the channel's majority policy,
// unless it is there already. packageDir names the folder that
// [ccaas.WritePackage] made for an organisation.
func (n *Network) Install(ctx context.Context, name string, collections *peer.CollectionConfigPackage, packageDir func(org string) string) error {
	definition := func(packageID string) *lifecycle.Definition {
		return &lifecycle.Definition{ChannelName: Channel, Name: name, Version: "1", Sequence: 1, Collections: collections, PackageID: packageID}
	}
	err := n.onPeers(ctx, func(ctx context.Context, a *admin) error {
		archive, err := os.ReadFile(filepath.Join(packageDir(a.id.Org()), ccaas.PackageFile))
		if err != nil {
			return err
		}
		return until(ctx, "installing the chaincode on "+a.peer.Name, func(ctx context.Context) error {
			if err := a.install(ctx, archive); err != nil || !a.first {
				return err
			}
			return a.approve(ctx, definition(ccaas.PackageID(archive)))
		})
	})
	if err != nil {
		return err
	}
	return n.onPeers(ctx, func(ctx context.Context, a *admin) error {
		return until(ctx, "committing the chaincode on "+a.peer.Name, func(ctx context.Context) error {
			if a.first && a.id.Org() == Orgs[0] {
				if err := a.commit(ctx, definition("")); err != nil {
					return err
				}
			}
			return a.seesAllPeers(ctx, name)
		})
	})
}

// until repeats a step that fails for as long as the nodes are still starting.
func until(ctx context.Context, doing string, step func(context.Context) error) error {
	var last error
	for {
		attempt, cancel := context.WithTimeout(ctx, attemptTimeout)
		err := step(attempt)
		cancel()
		if err == nil {
			return nil
		}
		if ctx.Err() == nil {
			last = err
		}
		select {
		case <-time.After(2 * pollInterval):
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.DeadlineExceeded) && last != nil {
				return fmt.Errorf("%w: %s: %w", context.Cause(ctx), doing, last)
			}
			return context.Cause(ctx)
		}
	}
}

func (n *Network) joinOrderer(node Node, genesis *common.Block) error {
	dir := n.NodeDir(node.Name)
	pair, err := tls.LoadX509KeyPair(filepath.Join(dir, tlsCertFile), filepath.Join(dir, tlsKeyFile))
	if err != nil {
		return err
	}
	root, err := os.ReadFile(filepath.Join(dir, tlsRootFile))
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(root)
	// The library takes no context, so an orderer that hangs is waited for aside.
	done := make(chan error, 1)
	go func() {
		done <- joined(channel.CreateChannel("https://"+address(node.AdminPort), genesis, roots, pair))
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(attemptTimeout):
		return errors.New("no answer")
	}
}

func joined(response *http.Response, err error) error {
	if err != nil {
		return err
	}
	defer response.Body.Close()
	// The orderer answers 405 if it has the channel already.
	if response.StatusCode == http.StatusCreated || response.StatusCode == http.StatusMethodNotAllowed {
		return nil
	}
	body, _ := io.ReadAll(response.Body)
	return fmt.Errorf("%s: %s", response.Status, body)
}
