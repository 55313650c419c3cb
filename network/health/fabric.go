package health

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/fabric"
	"sealbook/network/home"
	"sealbook/network/localnet"
)

const (
	upFix = "run 'sealbook network up'"
	// patience is short, since a report should show a fault and not outwait it.
	patience = time.Second
)

func (e *exam) fabric(ctx context.Context) error {
	config, err := e.home.FabricConfig(e.id.Org())
	if err != nil {
		return err
	}
	config.Patience = patience
	e.report.Profile = e.home.ProfilePath(e.id.Org())
	if e.home.Ledger() == home.Local {
		if anyRuns, err := e.nodes(); !anyRuns {
			return err
		}
	}
	if !e.unexpired() {
		return nil
	}
	channel := e.connections(ctx, config)
	if channel == nil {
		return nil
	}
	e.accepted()
	e.channel(config.Channel, channel)

	ledger, err := fabric.Connect(config, e.id)
	if err != nil {
		return err
	}
	defer ledger.Close()
	e.contract(network.NewContract(ledger, e.id.Org()).Info(ctx))
	e.others(ctx, ledger, channel.Orgs)
	return nil
}

func (e *exam) nodes() (anyRuns bool, err error) {
	if e.report.Nodes, err = localnet.Of(e.home).Processes(); err != nil {
		return false, err
	}
	var stopped []string
	for _, node := range e.report.Nodes {
		if node.PID == 0 {
			stopped = append(stopped, node.Name)
		}
	}
	switch len(stopped) {
	case len(e.report.Nodes):
		e.fault("nodes", Failed, "the local network is down", upFix)
		return false, nil
	case 0:
		e.pass("nodes", "all %d are running", len(e.report.Nodes))
	default:
		e.fault("nodes", Failed, "stopped: "+strings.Join(stopped, ", "), upFix)
	}
	return true, nil
}

// connections tries each of the organisation's peers by itself, and returns the
// channel if any of them gave it.
func (e *exam) connections(ctx context.Context, config fabric.Config) (channel *fabric.Channel) {
	errs := make([]error, len(config.Peers))
	for i := range config.Peers {
		alone := config
		alone.Peers = config.Peers[i : i+1]
		var described *fabric.Channel
		if described, errs[i] = e.describe(ctx, alone); errs[i] == nil {
			channel = described
		}
	}
	state := Failed
	if channel != nil {
		state = Warning
	}
	for i, peer := range config.Peers {
		switch err := errs[i]; {
		case err == nil:
			e.pass("connection", "%s at %s", peer.Name, peer.Address)
		case errors.Is(err, fabric.ErrRejected):
			e.pass("connection", "%s at %s", peer.Name, peer.Address)
			e.fault("identity", state, err, "use an identity that the CA of "+e.id.Org()+" issued and has not revoked, and check this machine's clock")
		default:
			e.fault("connection", state, err, e.connectionFix(err))
		}
	}
	return channel
}

func (e *exam) describe(ctx context.Context, config fabric.Config) (*fabric.Channel, error) {
	ledger, err := fabric.Connect(config, e.id)
	if err != nil {
		return nil, err
	}
	defer ledger.Close()
	return ledger.Describe(ctx)
}

func (e *exam) connectionFix(err error) string {
	switch {
	case e.home.Ledger() == home.Local:
		return e.localFix()
	case errors.Is(err, fabric.ErrNoChannel):
		return "join the peer to the channel with 'peer channel join'"
	case strings.Contains(err.Error(), "tls:"):
		return "correct tlsCACerts, ssl-target-name-override or client.tlsCerts in the connection profile, and run 'sealbook network connect' again"
	}
	return "start the peer, or correct its url in the connection profile and run 'sealbook network connect' again"
}

// localFix is for a fault in a local node. One that runs has to be stopped first.
func (e *exam) localFix() string {
	if slices.ContainsFunc(e.report.Nodes, func(p localnet.Process) bool { return p.PID == 0 }) {
		return upFix
	}
	return "run 'sealbook network down' and 'sealbook network up'"
}

func (e *exam) channel(name string, channel *fabric.Channel) {
	switch {
	case !channel.Purges:
		e.fault("channel", Failed, name+" cannot purge private data, which erasure needs",
			"enable the application capability V2_5 in the channel's configuration")
	case channel.BlockReaders == fabric.DefaultBlockReaders:
		e.fault("channel", Warning, "any member of "+name+" can stream a peer's private data, and so keep wrapped seeds that are later erased",
			"restrict the event/Block ACL in the channel's configuration")
	default:
		e.pass("channel", "%s, with %s", name, strings.Join(channel.Orgs, ", "))
	}
}

// others asks the other organisations' chaincode servers. Without one, its
// records cannot be opened; without a majority, nothing can be anchored.
func (e *exam) others(ctx context.Context, ledger network.Ledger, orgs []string) {
	answering := 1
	for _, org := range orgs {
		if org == e.id.Org() {
			continue
		}
		if _, err := network.NewContract(ledger, org).Info(ctx); err != nil && !errors.Is(err, chaincode.ErrWrappingKey) {
			e.fault("chaincode", Warning, err, e.deployFix(org))
			continue
		}
		answering++
	}
	if 2*answering <= len(orgs) {
		e.fault("chaincode", Failed, fmt.Sprintf("at most %d of %d organisations answer, which is no majority", answering, len(orgs)),
			"bring back the organisations above")
	}
}
