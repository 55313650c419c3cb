package fabric

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/gateway"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/protoadapt"

	"sealbook/network/identity"
)

// A fakeGateway is a peer's gateway service over TLS. It checks the client's
// signatures, records what it is asked, and fails as a test tells it to, in the
// words of Fabric's own.
type fakeGateway struct {
	gateway.UnimplementedGatewayServer
	id       *identity.Identity
	endpoint Endpoint
	server   *grpc.Server
	// blocks holds the channel's blocks by number, and config is the last that configures it.
	blocks map[string]*common.Block
	config *common.Block

	// These may be nil. Those with a count are told how often they have been called, from 1.
	onProposal func(orgs []string) error
	onSubmit   func(count int) error
	onStatus   func(ctx context.Context, count int) (peer.TxValidationCode, error)
	onEvents   func(start uint64, send func(block uint64, txIDs ...string)) error

	mu        sync.Mutex
	proposals []proposal
	submitted []string
	statuses  int
}

type proposal struct {
	chaincode string
	args      []string
	transient map[string][]byte
	orgs      []string
}

const committedIn = 7

// testNetwork is the client's side of a channel of org1, org2 and org3.
type testNetwork struct {
	ca *identity.CA
	id *identity.Identity
}

func newTestNetwork(t *testing.T) testNetwork {
	ca, err := identity.NewCA("org2")
	require.NoError(t, err)
	id, err := ca.Issue("clerk", identity.Client, nil)
	require.NoError(t, err)
	return testNetwork{ca, id}
}

// serve starts a gateway once script has set it up.
func (n testNetwork) serve(t *testing.T, script func(*fakeGateway)) *fakeGateway {
	cert, key, err := n.ca.IssueTLS("peer", "peer.example.com")
	require.NoError(t, err)
	pair, err := tls.X509KeyPair(cert, key)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	g := &fakeGateway{
		id:       n.id,
		endpoint: Endpoint{Name: "peer", Address: listener.Addr().String(), Roots: n.ca.TLSRoot(), ServerName: "peer.example.com"},
		server:   grpc.NewServer(grpc.Creds(credentials.NewServerTLSFromCert(&pair))),
		config:   configBlock(0, "org1", "org2", "org3"),
	}
	if script != nil {
		script(g)
	}
	gateway.RegisterGatewayServer(g.server, g)
	go g.server.Serve(listener)
	t.Cleanup(g.server.Stop)
	return g
}

func (n testNetwork) connect(t *testing.T, patience time.Duration, gateways ...*fakeGateway) *Ledger {
	config := Config{Channel: "trade", Chaincode: "sealbook", Patience: patience}
	for _, g := range gateways {
		config.Peers = append(config.Peers, g.endpoint)
	}
	l, err := Connect(config, n.id)
	require.NoError(t, err)
	t.Cleanup(func() { l.Close() })
	return l
}

// calls returns the proposals for the contract.
func (g *fakeGateway) calls() []proposal {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(g.proposals), func(p proposal) bool { return p.chaincode != "sealbook" })
}

func (g *fakeGateway) ordered() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.submitted)
}

func (g *fakeGateway) authenticate(message, signature []byte) error {
	if !identity.Verify(g.id.X509(), message, signature) {
		return status.Error(codes.PermissionDenied, "the signature is invalid")
	}
	return nil
}

func (g *fakeGateway) receive(signed *peer.SignedProposal, orgs []string) (proposal, *common.Header, error) {
	if err := g.authenticate(signed.GetProposalBytes(), signed.GetSignature()); err != nil {
		return proposal{}, nil, err
	}
	whole := decoded(signed.GetProposalBytes(), new(peer.Proposal))
	payload := decoded(whole.GetPayload(), new(peer.ChaincodeProposalPayload))
	spec := decoded(payload.GetInput(), new(peer.ChaincodeInvocationSpec)).GetChaincodeSpec()
	p := proposal{chaincode: spec.GetChaincodeId().GetName(), transient: payload.GetTransientMap(), orgs: orgs}
	for _, arg := range spec.GetInput().GetArgs() {
		p.args = append(p.args, string(arg))
	}
	g.mu.Lock()
	g.proposals = append(g.proposals, p)
	g.mu.Unlock()
	if g.onProposal != nil && p.chaincode == "sealbook" {
		if err := g.onProposal(orgs); err != nil {
			return p, nil, err
		}
	}
	return p, decoded(whole.GetHeader(), new(common.Header)), nil
}

func (g *fakeGateway) Evaluate(_ context.Context, request *gateway.EvaluateRequest) (*gateway.EvaluateResponse, error) {
	p, _, err := g.receive(request.GetProposedTransaction(), request.GetTargetOrganizations())
	result := []byte("result")
	switch p.chaincode {
	case "cscc":
		result = encoded(g.config)
	case "qscc":
		result = encoded(g.blocks[p.args[2]])
	}
	return &gateway.EvaluateResponse{Result: &peer.Response{Status: 200, Payload: result}}, err
}

func (g *fakeGateway) Endorse(_ context.Context, request *gateway.EndorseRequest) (*gateway.EndorseResponse, error) {
	p, header, err := g.receive(request.GetProposedTransaction(), request.GetEndorsingOrganizations())
	return &gateway.EndorseResponse{PreparedTransaction: endorsed(header, "key", p.orgs...)}, err
}

// endorsed returns a transaction that sets the policy of a key.
func endorsed(header *common.Header, key string, orgs ...string) *common.Envelope {
	effects := &rwset.TxReadWriteSet{NsRwset: []*rwset.NsReadWriteSet{
		{Namespace: "sealbook", Rwset: encoded(&kvrwset.KVRWSet{MetadataWrites: []*kvrwset.KVMetadataWrite{{Key: key}}})},
	}}
	action := &peer.ChaincodeEndorsedAction{ProposalResponsePayload: encoded(&peer.ProposalResponsePayload{
		Extension: encoded(&peer.ChaincodeAction{Results: encoded(effects), Response: &peer.Response{Status: 200, Payload: []byte("result")}}),
	})}
	for _, org := range orgs {
		action.Endorsements = append(action.Endorsements, &peer.Endorsement{Endorser: []byte(org)})
	}
	transaction := &peer.Transaction{Actions: []*peer.TransactionAction{{Payload: encoded(&peer.ChaincodeActionPayload{Action: action})}}}
	return &common.Envelope{Payload: encoded(&common.Payload{Header: header, Data: encoded(transaction)})}
}

func (g *fakeGateway) Submit(_ context.Context, request *gateway.SubmitRequest) (*gateway.SubmitResponse, error) {
	envelope := request.GetPreparedTransaction()
	err := g.authenticate(envelope.GetPayload(), envelope.GetSignature())
	g.mu.Lock()
	defer g.mu.Unlock()
	g.submitted = append(g.submitted, request.GetTransactionId())
	if err == nil && g.onSubmit != nil {
		err = g.onSubmit(len(g.submitted))
	}
	return new(gateway.SubmitResponse), err
}

func (g *fakeGateway) CommitStatus(ctx context.Context, request *gateway.SignedCommitStatusRequest) (*gateway.CommitStatusResponse, error) {
	err := g.authenticate(request.GetRequest(), request.GetSignature())
	g.mu.Lock()
	g.statuses++
	count := g.statuses
	g.mu.Unlock()
	response := &gateway.CommitStatusResponse{BlockNumber: committedIn}
	if err == nil && g.onStatus != nil {
		response.Result, err = g.onStatus(ctx, count)
	}
	return response, err
}

func (g *fakeGateway) ChaincodeEvents(signed *gateway.SignedChaincodeEventsRequest, stream gateway.Gateway_ChaincodeEventsServer) error {
	if err := g.authenticate(signed.GetRequest(), signed.GetSignature()); err != nil {
		return err
	}
	request := decoded(signed.GetRequest(), new(gateway.ChaincodeEventsRequest))
	return g.onEvents(request.GetStartPosition().GetSpecified().GetNumber(), func(block uint64, txIDs ...string) {
		response := &gateway.ChaincodeEventsResponse{BlockNumber: block}
		for _, id := range txIDs {
			response.Events = append(response.Events, &peer.ChaincodeEvent{TxId: id, EventName: "anchor"})
		}
		stream.Send(response)
	})
}

// failure is a gateway's error with reports, given as pairs of organisation and message.
func failure(code codes.Code, message string, reports ...string) error {
	var details []protoadapt.MessageV1
	for pair := range slices.Chunk(reports, 2) {
		details = append(details, &gateway.ErrorDetail{MspId: pair[0], Message: pair[1]})
	}
	s, _ := status.New(code, message).WithDetails(details...)
	return s.Err()
}

// listInPEM holds the bytes "DER".
const listInPEM = "-----BEGIN X509 CRL-----\nREVS\n-----END X509 CRL-----\n"

func configBlock(number uint64, orgs ...string) *common.Block {
	application := &common.ConfigGroup{Groups: map[string]*common.ConfigGroup{}}
	for _, org := range orgs {
		definition := &msp.FabricMSPConfig{
			Name:              org,
			RootCerts:         [][]byte{[]byte("root of " + org)},
			IntermediateCerts: [][]byte{[]byte("intermediate of " + org)},
			RevocationList:    [][]byte{[]byte(listInPEM), []byte("DER")},
			FabricNodeOus:     &msp.FabricNodeOUs{Enable: true, PeerOuIdentifier: &msp.FabricOUIdentifier{OrganizationalUnitIdentifier: "node"}},
		}
		// A group's name need not be the MSP ID.
		application.Groups[fmt.Sprint("group of ", org)] = &common.ConfigGroup{Values: map[string]*common.ConfigValue{
			"MSP": {Value: encoded(&msp.MSPConfig{Config: encoded(definition)})},
		}}
	}
	config := &common.ConfigEnvelope{Config: &common.Config{ChannelGroup: &common.ConfigGroup{
		Groups: map[string]*common.ConfigGroup{"Application": application},
	}}}
	block := plainBlock(number, number)
	block.Data = &common.BlockData{Data: [][]byte{encoded(&common.Envelope{Payload: encoded(&common.Payload{Data: encoded(config)})})}}
	return block
}

func plainBlock(number, lastConfig uint64) *common.Block {
	pointer := encoded(&common.OrdererBlockMetadata{LastConfig: &common.LastConfig{Index: lastConfig}})
	return &common.Block{
		Header:   &common.BlockHeader{Number: number},
		Metadata: &common.BlockMetadata{Metadata: [][]byte{encoded(&common.Metadata{Value: pointer})}},
	}
}

func encoded(m proto.Message) []byte {
	data, err := proto.Marshal(m)
	if err != nil {
		panic(err)
	}
	return data
}

func decoded[M proto.Message](data []byte, m M) M {
	if err := proto.Unmarshal(data, m); err != nil {
		panic(err)
	}
	return m
}
