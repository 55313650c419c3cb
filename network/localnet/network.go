// Package localnet runs a Fabric network of three organisations on this
// machine, as native processes with TLS on loopback.
//
// The program that calls [Network.Up] is itself started again as the chaincode
// servers and as the peers' external builder, so it must call [RunChild] first.
package localnet

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"sealbook/network/home"
)

const (
	startTimeout = time.Minute
	pollInterval = 25 * time.Millisecond
)

// A Network is the local network of one home, which may not exist yet.
type Network struct {
	home *home.Home
	dir  string
}

// Of returns the local network of h.
func Of(h *home.Home) *Network {
	local := h.For(home.Local)
	return &Network{home: local, dir: filepath.Join(local.Dir(), "network")}
}

// Home returns the home as it is seen for this network.
func (n *Network) Home() *home.Home { return n.home }

// NodeDir returns the folder with a node's configuration, data and log.
func (n *Network) NodeDir(name string) string { return filepath.Join(n.dir, nodesDir, name) }

// A Process is a node as it is now.
type Process struct {
	Node
	// PID is zero while the node is stopped.
	PID int    `json:"pid"`
	Log string `json:"log"`
}

// Processes returns the network's nodes, or none if it was never made.
func (n *Network) Processes() ([]Process, error) {
	p, err := readPlan(filepath.Join(n.dir, planFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	var processes []Process
	for _, node := range p.Nodes {
		pid, err := n.pid(node)
		if err != nil {
			return nil, err
		}
		processes = append(processes, Process{node, pid, filepath.Join(n.NodeDir(node.Name), logFile)})
	}
	return processes, nil
}

// Up makes the network if need be, starts whichever of its nodes are stopped,
// and returns once the contract answers on every peer. If it fails, it stops
// what it started. The nodes outlive the caller.
func (n *Network) Up(ctx context.Context, options Options) error {
	if err := options.validate(); err != nil {
		return err
	}
	self, err := findPrograms()
	if err != nil {
		return err
	}
	unlock, err := n.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	p, err := readPlan(filepath.Join(n.dir, planFile))
	_, statErr := os.Stat(n.dir)
	fresh := errors.Is(statErr, fs.ErrNotExist)
	if fresh {
		p, err = n.create(options)
	}
	if err != nil {
		return err
	}
	if err := p.fits(options); err != nil {
		return err
	}
	started, err := n.launch(ctx, p, self)
	if err != nil {
		err = errors.Join(err, n.stop(started))
		if fresh {
			// It holds no records yet, and the next try should pick other ports.
			err = errors.Join(err, os.RemoveAll(n.dir))
		}
	}
	return err
}

// launch returns the nodes that it started, also when it fails.
func (n *Network) launch(ctx context.Context, p plan, self string) (started []Node, err error) {
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("the network is not ready after %v", startTimeout))
	defer cancel()
	if err := n.linkBuilder(self); err != nil {
		return nil, err
	}
	var stopped []Node
	for _, node := range p.Nodes {
		pid, err := n.pid(node)
		if err != nil {
			return nil, err
		}
		if pid == 0 {
			stopped = append(stopped, node)
		}
	}
	if err := requirePorts(stopped); err != nil {
		return nil, err
	}
	for _, node := range stopped {
		if err := n.start(node, self, abort); err != nil {
			return started, err
		}
		started = append(started, node)
	}
	return started, n.deploy(ctx, p)
}

// Down stops every node and keeps its data.
func (n *Network) Down(ctx context.Context) error {
	if _, err := os.Stat(n.home.Dir()); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := n.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	p, err := readPlan(filepath.Join(n.dir, planFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return n.stop(p.Nodes)
}

func (n *Network) stop(nodes []Node) error {
	var group errgroup.Group
	for _, node := range nodes {
		group.Go(func() error { return n.terminate(node) })
	}
	return group.Wait()
}

// lock keeps two processes from starting or stopping the network at once.
func (n *Network) lock(ctx context.Context) (unlock func(), err error) {
	if err := os.MkdirAll(n.home.Dir(), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(n.dir + ".lock")
	if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}
