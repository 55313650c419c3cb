package localnet

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	lifecycle "github.com/hyperledger/fabric-admin-sdk/pkg/chaincode"
	"github.com/hyperledger/fabric-admin-sdk/pkg/channel"
	"github.com/hyperledger/fabric-admin-sdk/pkg/discovery"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"

	"sealbook/network"
	"sealbook/network/ccaas"
	"sealbook/network/fabric"
)

// An admin is an organisation's admin, connected to one of its peers.
type admin struct {
	id   fabric.Signer
	peer fabric.Endpoint
	conn *grpc.ClientConn
	// first marks the one peer through which the organisation acts on the channel.
	first bool
	// peers counts those of the whole network.
	peers int
}

// onPeers runs a job for every peer at once.
func (n *Network) onPeers(ctx context.Context, job func(context.Context, *admin) error) error {
	var admins []*admin
	for _, org := range Orgs {
		id, err := n.home.Identity("admin@" + org)
		if err != nil {
			return err
		}
		config, err := n.home.FabricConfig(org)
		if err != nil {
			return err
		}
		for i, endpoint := range config.Peers {
			conn, err := endpoint.Dial()
			if err != nil {
				return err
			}
			defer conn.Close()
			admins = append(admins, &admin{fabric.Signer{Identity: id}, endpoint, conn, i == 0, len(Orgs) * len(config.Peers)})
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, a := range admins {
		group.Go(func() error { return job(ctx, a) })
	}
	return group.Wait()
}

func (a *admin) join(ctx context.Context, genesis *common.Block) error {
	return until(ctx, "joining "+a.peer.Name, func(ctx context.Context) error {
		a.conn.ResetConnectBackoff()
		channels, err := channel.ListChannelOnPeer(ctx, a.conn, a.id)
		if err != nil || slices.ContainsFunc(channels, func(c *peer.ChannelInfo) bool { return c.GetChannelId() == Channel }) {
			return err
		}
		return channel.JoinChannel(ctx, a.conn, a.id, genesis)
	})
}

func (a *admin) install(ctx context.Context, archive []byte) error {
	node := lifecycle.NewPeer(a.conn, a.id)
	installed, err := node.QueryInstalled(ctx)
	if err != nil {
		return err
	}
	for _, chaincode := range installed.GetInstalledChaincodes() {
		if chaincode.GetPackageId() == ccaas.PackageID(archive) {
			return nil
		}
	}
	_, err = node.Install(ctx, bytes.NewReader(archive))
	return err
}

func (a *admin) approve(ctx context.Context, definition *lifecycle.Definition) error {
	gateway := lifecycle.NewGateway(a.conn, a.id)
	if _, err := gateway.QueryApproved(ctx, Channel, definition.Name, definition.Sequence); err == nil {
		return nil
	}
	return gateway.Approve(ctx, definition)
}

func (a *admin) commit(ctx context.Context, definition *lifecycle.Definition) error {
	gateway := lifecycle.NewGateway(a.conn, a.id)
	if _, err := gateway.QueryCommittedWithName(ctx, Channel, definition.Name); err == nil {
		return nil
	}
	return gateway.Commit(ctx, definition)
}

// seesAllPeers fails until gossip has told this peer that all the others have
// the chaincode. Before that, its gateway cannot find endorsers.
func (a *admin) seesAllPeers(ctx context.Context, name string) error {
	interest := &peer.ChaincodeInterest{Chaincodes: []*peer.ChaincodeCall{{Name: name}}}
	members, err := discovery.NewPeer(a.conn, a.id).PeerMembershipQuery(ctx, Channel, interest)
	if err != nil {
		return err
	}
	seen := 0
	for _, org := range members.GetPeersByOrg() {
		seen += len(org.GetPeers())
	}
	if seen < a.peers {
		return fmt.Errorf("it sees the chaincode on %d of %d peers", seen, a.peers)
	}
	return nil
}

// callContract fails until this peer reaches the chaincode server of every organisation.
func (a *admin) callContract(ctx context.Context) error {
	ledger, err := fabric.Connect(fabric.Config{Peers: []fabric.Endpoint{a.peer}, Channel: Channel, Chaincode: Chaincode}, a.id.Identity)
	if err != nil {
		return err
	}
	defer ledger.Close()
	for _, org := range Orgs {
		if _, err := network.NewContract(ledger, org).Info(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *admin) height(ctx context.Context) (uint64, error) {
	info, err := channel.GetBlockChainInfo(ctx, a.conn, a.id, Channel)
	return info.GetHeight(), err
}
