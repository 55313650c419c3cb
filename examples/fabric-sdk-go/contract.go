package main

import (
	"os"
	"path/filepath"

	"github.com/hyperledger/fabric-sdk-go/pkg/client/channel"
	"github.com/hyperledger/fabric-sdk-go/pkg/common/errors/retry"
	"github.com/hyperledger/fabric-sdk-go/pkg/common/logging"
	"github.com/hyperledger/fabric-sdk-go/pkg/common/providers/msp"
	"github.com/hyperledger/fabric-sdk-go/pkg/core/config"
	"github.com/hyperledger/fabric-sdk-go/pkg/fabsdk"
)

// These are the names on the network of 'sealbook network up'.
const (
	channelName   = "sealbook"
	chaincodeName = "sealbook"
)

// A contract uses the SDK's channel client, which waits for commits on filtered
// blocks. Its gateway package asks for full blocks, which the channel refuses.
type contract struct {
	close  func()
	client *channel.Client
	peers  []string
}

func connect(profile, mspDir string) (*contract, error) {
	cert, err := os.ReadFile(filepath.Join(mspDir, "signcerts", "cert.pem"))
	if err != nil {
		return nil, err
	}
	key, err := os.ReadFile(filepath.Join(mspDir, "keystore", "priv_sk"))
	if err != nil {
		return nil, err
	}
	sdk, err := fabsdk.New(config.FromFile(profile))
	if err != nil {
		return nil, err
	}
	logging.SetLevel("fabsdk/fab", logging.ERROR)
	context, err := sdk.Context()()
	if err != nil {
		return nil, err
	}
	manager, _ := context.IdentityManager(context.IdentityConfig().Client().Organization)
	identity, err := manager.CreateSigningIdentity(msp.WithCert(cert), msp.WithPrivateKey(key))
	if err != nil {
		return nil, err
	}
	c := &contract{close: sdk.Close}
	for _, peer := range context.EndpointConfig().ChannelPeers(channelName) {
		c.peers = append(c.peers, peer.URL)
	}
	c.client, err = channel.New(sdk.ChannelContext(channelName, fabsdk.WithIdentity(identity)))
	return c, err
}

// submit asks every peer, since a write needs a majority that includes the
// document's owner, and the SDK would pick any majority.
func (c *contract) submit(function string, args ...string) ([]byte, error) {
	response, err := c.client.Execute(newRequest(function, args),
		channel.WithTargetEndpoints(c.peers...), channel.WithRetry(retry.DefaultChannelOpts))
	return response.Payload, err
}

func (c *contract) query(function string, args ...string) ([]byte, error) {
	response, err := c.client.Query(newRequest(function, args), channel.WithRetry(retry.DefaultChannelOpts))
	return response.Payload, err
}

func newRequest(function string, args []string) channel.Request {
	request := channel.Request{ChaincodeID: chaincodeName, Fcn: function}
	for _, arg := range args {
		request.Args = append(request.Args, []byte(arg))
	}
	return request
}
