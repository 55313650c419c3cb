package fabric

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"

	"sealbook/network/identity"
)

// A Channel is what one reading of the channel's configuration tells an operator.
type Channel struct {
	// Orgs lists the application organisations by MSP ID.
	Orgs []string
	// BlockReaders is the policy for the event/Block stream, through which a peer
	// hands out its implicit collection.
	BlockReaders string
	// Purges says whether private data can be purged, which erasure needs.
	Purges bool
}

// DefaultBlockReaders is Fabric's policy for event/Block: every member.
const DefaultBlockReaders = "/Channel/Application/Readers"

// Describe reads the channel's configuration. It needs no chaincode.
func (l *Ledger) Describe(ctx context.Context) (*Channel, error) {
	config, err := l.readConfig(ctx)
	if err != nil {
		return nil, err
	}
	var (
		acls         peer.ACLs
		capabilities common.Capabilities
	)
	values := config.application.GetValues()
	err = errors.Join(
		proto.Unmarshal(values["ACLs"].GetValue(), &acls),
		proto.Unmarshal(values["Capabilities"].GetValue(), &capabilities),
	)
	channel := &Channel{Orgs: config.names(), BlockReaders: cmp.Or(acls.GetAcls()["event/Block"].GetPolicyRef(), DefaultBlockReaders)}
	for name := range capabilities.GetCapabilities() {
		channel.Purges = channel.Purges || name >= "V2_5"
	}
	return channel, err
}

// Admits returns nil if a peer answers, and the channel accepts id.
func Admits(ctx context.Context, config Config, id *identity.Identity) error {
	if err := id.CheckValidity(time.Now()); err != nil {
		return err
	}
	l, err := Connect(config, id)
	if err != nil {
		return err
	}
	defer l.Close()
	_, err = l.readConfig(ctx)
	return err
}
