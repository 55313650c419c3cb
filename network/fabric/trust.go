package fabric

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
)

// A channelConfig is the application section of one configuration block.
type channelConfig struct {
	block       uint64
	application *common.ConfigGroup
	orgs        []network.TrustedOrg
}

// Trust implements [network.Ledger]. It believes the client's own peer, which
// has checked every configuration block against the one before.
func (l *Ledger) Trust(ctx context.Context) (*network.Trust, error) {
	config, err := l.readConfig(ctx)
	if err != nil {
		return nil, err
	}
	dated := l.dated.Load()
	if dated == nil || dated.block != config.block {
		if err := l.dateOrgs(ctx, config); err != nil {
			return nil, err
		}
		dated = config
		l.dated.Store(dated)
	}
	return &network.Trust{Channel: l.config.Channel, Chaincode: l.config.Chaincode, Orgs: slices.Clone(dated.orgs)}, nil
}

// dateOrgs walks back through the configurations to the block in which each
// organisation joined. A peer that joined from a snapshot, or whose ACL closes
// qscc, cannot tell; the organisations then count from the start, which only
// makes old receipts harder to pass.
func (l *Ledger) dateOrgs(ctx context.Context, current *channelConfig) error {
	for later := current.block; later > 0; {
		earlier, err := l.configBefore(ctx, later)
		if errors.Is(err, network.ErrUnreachable) {
			return err
		}
		if err != nil {
			return ctx.Err()
		}
		for i, org := range current.orgs {
			if org.Since == 0 && !slices.Contains(earlier.names(), org.Name) {
				current.orgs[i].Since = later
			}
		}
		later = earlier.block
	}
	return nil
}

// readConfig fetches the current configuration, and notes its organisations.
func (l *Ledger) readConfig(ctx context.Context) (*channelConfig, error) {
	block, err := l.systemBlock(ctx, "cscc", "GetConfigBlock")
	if err != nil {
		return nil, err
	}
	config, err := parseConfig(block)
	if err != nil {
		return nil, err
	}
	l.members.update(l.id.Org(), config.names())
	return config, nil
}

// configBefore fetches the configuration that the one in the given block replaced.
func (l *Ledger) configBefore(ctx context.Context, number uint64) (*channelConfig, error) {
	block, err := l.systemBlock(ctx, "qscc", "GetBlockByNumber", strconv.FormatUint(number-1, 10))
	if err != nil {
		return nil, err
	}
	var (
		signatures common.Metadata
		pointer    common.OrdererBlockMetadata
	)
	metadata := block.GetMetadata().GetMetadata()
	if len(metadata) == 0 ||
		proto.Unmarshal(metadata[common.BlockMetadataIndex_SIGNATURES], &signatures) != nil ||
		proto.Unmarshal(signatures.GetValue(), &pointer) != nil {
		return nil, fmt.Errorf("block %d does not name its configuration", number-1)
	}
	index := min(pointer.GetLastConfig().GetIndex(), number-1)
	if block, err = l.systemBlock(ctx, "qscc", "GetBlockByNumber", strconv.FormatUint(index, 10)); err != nil {
		return nil, err
	}
	return parseConfig(block)
}

// systemBlock asks a system chaincode of the client's own organisation for a block of the channel.
func (l *Ledger) systemBlock(ctx context.Context, chaincode, function string, args ...string) (*common.Block, error) {
	call := network.Call{Function: function, Args: append([]string{l.config.Channel}, args...), Org: l.id.Org()}
	data, err := l.evaluate(ctx, chaincode, call)
	if err != nil {
		return nil, err
	}
	var block common.Block
	return &block, proto.Unmarshal(data, &block)
}

func parseConfig(block *common.Block) (*channelConfig, error) {
	var (
		envelope common.Envelope
		payload  common.Payload
		whole    common.ConfigEnvelope
	)
	data, number := block.GetData().GetData(), block.GetHeader().GetNumber()
	if len(data) != 1 ||
		proto.Unmarshal(data[0], &envelope) != nil ||
		proto.Unmarshal(envelope.GetPayload(), &payload) != nil ||
		proto.Unmarshal(payload.GetData(), &whole) != nil {
		return nil, fmt.Errorf("block %d is not a channel's configuration", number)
	}
	config := &channelConfig{block: number, application: whole.GetConfig().GetChannelGroup().GetGroups()["Application"]}
	groups := config.application.GetGroups()
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		var (
			wrapper    msp.MSPConfig
			definition msp.FabricMSPConfig
		)
		if proto.Unmarshal(groups[name].GetValues()["MSP"].GetValue(), &wrapper) != nil {
			return nil, fmt.Errorf("block %d has a damaged MSP for %s", number, name)
		}
		if wrapper.GetType() != 0 {
			continue // An Idemix MSP has no certificates and no peers.
		}
		if proto.Unmarshal(wrapper.GetConfig(), &definition) != nil {
			return nil, fmt.Errorf("block %d has a damaged MSP for %s", number, name)
		}
		config.orgs = append(config.orgs, trustedOrg(&definition))
	}
	return config, nil
}

func trustedOrg(definition *msp.FabricMSPConfig) network.TrustedOrg {
	org := network.TrustedOrg{Name: definition.GetName()}
	for _, cert := range definition.GetRootCerts() {
		org.Roots = append(org.Roots, string(cert))
	}
	for _, cert := range definition.GetIntermediateCerts() {
		org.Intermediates = append(org.Intermediates, string(cert))
	}
	for _, list := range definition.GetRevocationList() {
		// Fabric takes a list in DER too.
		if block, _ := pem.Decode(list); block == nil {
			list = pem.EncodeToMemory(&pem.Block{Type: "X509 CRL", Bytes: list})
		}
		org.RevocationLists = append(org.RevocationLists, string(list))
	}
	if units := definition.GetFabricNodeOus(); units.GetEnable() {
		org.PeerOU = units.GetPeerOuIdentifier().GetOrganizationalUnitIdentifier()
	}
	return org
}

func (c *channelConfig) names() []string {
	names := make([]string, len(c.orgs))
	for i, org := range c.orgs {
		names[i] = org.Name
	}
	return names
}
