package localnet

import (
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/hyperledger/fabric-config/configtx"
	"github.com/hyperledger/fabric-config/configtx/membership"
	"github.com/hyperledger/fabric-config/configtx/orderer"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"google.golang.org/protobuf/proto"

	"sealbook/network/identity"
)

// batchTimeout is most of a lone transaction's latency.
const batchTimeout = 50 * time.Millisecond

// genesisBlock returns the channel's first block. tlsCert gives an orderer's certificate.
func genesisBlock(p plan, cas map[string]*identity.CA, tlsCert func(Node) ([]byte, error)) (*common.Block, error) {
	application, err := applicationConfig(cas)
	if err != nil {
		return nil, err
	}
	ordering, err := orderingConfig(p.all(Orderer), cas[ordererOrg], tlsCert)
	if err != nil {
		return nil, err
	}
	block, err := configtx.NewApplicationChannelGenesisBlock(configtx.Channel{
		Application:  application,
		Orderer:      ordering,
		Capabilities: []string{"V2_0"},
		Policies:     groupPolicies(nil),
	}, Channel)
	if err != nil {
		return nil, err
	}
	return block, addAnchorPeers(block, p.all(Peer))
}

func applicationConfig(cas map[string]*identity.CA) (configtx.Application, error) {
	application := configtx.Application{
		Capabilities: []string{"V2_5"}, // for PurgePrivateData
		Policies: groupPolicies(map[string]configtx.Policy{
			"Endorsement":          metaPolicy("MAJORITY Endorsement"),
			"LifecycleEndorsement": metaPolicy("MAJORITY Endorsement"),
			// One signature can never be two.
			"Nobody": {Type: configtx.SignaturePolicyType, Rule: fmt.Sprintf("OutOf(2, '%s.admin')", Orgs[0])},
		}),
		// This stream carries a peer's implicit collection to any member who asks.
		ACLs: map[string]string{"event/Block": "/Channel/Application/Nobody"},
	}
	for _, name := range Orgs {
		org, err := organization(cas[name], map[string]configtx.Policy{
			"Readers":     anyOf(name, identity.Admin, identity.Client, identity.Peer),
			"Writers":     anyOf(name, identity.Admin, identity.Client),
			"Admins":      anyOf(name, identity.Admin),
			"Endorsement": anyOf(name, identity.Peer),
		})
		if err != nil {
			return configtx.Application{}, err
		}
		application.Organizations = append(application.Organizations, org)
	}
	return application, nil
}

func orderingConfig(nodes []Node, ca *identity.CA, tlsCert func(Node) ([]byte, error)) (configtx.Orderer, error) {
	org, err := organization(ca, map[string]configtx.Policy{
		"Readers": anyOf(ordererOrg, identity.Admin, identity.Orderer),
		"Writers": anyOf(ordererOrg, identity.Orderer),
		"Admins":  anyOf(ordererOrg, identity.Admin),
	})
	if err != nil {
		return configtx.Orderer{}, err
	}
	// An election takes 1 to 2 s instead of 5 to 10.
	raft := orderer.EtcdRaft{Options: orderer.EtcdRaftOptions{
		TickInterval: "100ms", ElectionTick: 10, HeartbeatTick: 1, MaxInflightBlocks: 5, SnapshotIntervalSize: 16 << 20,
	}}
	for _, node := range nodes {
		certPEM, err := tlsCert(node)
		if err != nil {
			return configtx.Orderer{}, err
		}
		cert, err := identity.ParseCertificate(certPEM)
		if err != nil {
			return configtx.Orderer{}, err
		}
		raft.Consenters = append(raft.Consenters, orderer.Consenter{
			Address: orderer.EtcdAddress{Host: loopback, Port: node.Port}, ClientTLSCert: cert, ServerTLSCert: cert,
		})
		org.OrdererEndpoints = append(org.OrdererEndpoints, node.Address())
	}
	return configtx.Orderer{
		OrdererType:   orderer.ConsensusTypeEtcdRaft,
		State:         orderer.ConsensusStateNormal,
		EtcdRaft:      raft,
		BatchTimeout:  batchTimeout,
		BatchSize:     orderer.BatchSize{MaxMessageCount: 500, PreferredMaxBytes: 2 << 20, AbsoluteMaxBytes: 99 << 20},
		Organizations: []configtx.Organization{org},
		Capabilities:  []string{"V2_0"},
		Policies:      groupPolicies(map[string]configtx.Policy{"BlockValidation": metaPolicy("ANY Writers")}),
	}, nil
}

func organization(ca *identity.CA, policies map[string]configtx.Policy) (configtx.Organization, error) {
	root, err := identity.ParseCertificate(ca.Root())
	if err != nil {
		return configtx.Organization{}, err
	}
	tlsRoot, err := identity.ParseCertificate(ca.TLSRoot())
	if err != nil {
		return configtx.Organization{}, err
	}
	unit := func(role identity.Role) membership.OUIdentifier {
		return membership.OUIdentifier{Certificate: root, OrganizationalUnitIdentifier: string(role)}
	}
	return configtx.Organization{Name: ca.Org(), Policies: policies, MSP: configtx.MSP{
		Name:         ca.Org(),
		RootCerts:    []*x509.Certificate{root},
		TLSRootCerts: []*x509.Certificate{tlsRoot},
		CryptoConfig: membership.CryptoConfig{SignatureHashFamily: "SHA2", IdentityIdentifierHashFunction: "SHA256"},
		NodeOUs: membership.NodeOUs{
			Enable:              true,
			ClientOUIdentifier:  unit(identity.Client),
			PeerOUIdentifier:    unit(identity.Peer),
			AdminOUIdentifier:   unit(identity.Admin),
			OrdererOUIdentifier: unit(identity.Orderer),
		},
	}}, nil
}

// groupPolicies returns the policies that every group needs, and its own.
func groupPolicies(own map[string]configtx.Policy) map[string]configtx.Policy {
	policies := map[string]configtx.Policy{
		"Readers": metaPolicy("ANY Readers"), "Writers": metaPolicy("ANY Writers"), "Admins": metaPolicy("MAJORITY Admins"),
	}
	maps.Copy(policies, own)
	return policies
}

func metaPolicy(rule string) configtx.Policy {
	return configtx.Policy{Type: configtx.ImplicitMetaPolicyType, Rule: rule}
}

func anyOf(org string, roles ...identity.Role) configtx.Policy {
	var principals []string
	for _, role := range roles {
		principals = append(principals, fmt.Sprintf("'%s.%s'", org, role))
	}
	return configtx.Policy{Type: configtx.SignaturePolicyType, Rule: "OR(" + strings.Join(principals, ", ") + ")"}
}

// addAnchorPeers rewrites the block, since configtx leaves anchor peers to a
// later update, which would cost the start one more round of ordering.
func addAnchorPeers(block *common.Block, peers []Node) error {
	var (
		envelope common.Envelope
		payload  common.Payload
		config   common.ConfigEnvelope
	)
	err := errors.Join(
		proto.Unmarshal(block.Data.Data[0], &envelope),
		proto.Unmarshal(envelope.Payload, &payload),
		proto.Unmarshal(payload.Data, &config),
	)
	if err != nil {
		return err
	}
	update := configtx.New(config.Config)
	for _, peer := range peers {
		if err := update.Application().Organization(peer.Org).AddAnchorPeer(configtx.Address{Host: loopback, Port: peer.Port}); err != nil {
			return err
		}
	}
	config.Config = update.UpdatedConfig()
	if payload.Data, err = proto.Marshal(&config); err != nil {
		return err
	}
	if envelope.Payload, err = proto.Marshal(&payload); err != nil {
		return err
	}
	block.Data.Data[0], err = proto.Marshal(&envelope)
	hash := sha256.Sum256(block.Data.Data[0])
	block.Header.DataHash = hash[:]
	return err
}
