package integration

import (
	"crypto/sha256"
	"encoding/asn1"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	gateway "github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	gatewaypb "github.com/hyperledger/fabric-protos-go-apiv2/gateway"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/timestamppb"

	"sealbook/chaincode"
	"sealbook/network"
	"sealbook/network/identity"
)

// anchorWithoutOwner has org2 and org3 endorse an anchor of org1, which makes an
// invalid write to a collection whose peer has never seen the data.
func (n *testNetwork) anchorWithoutOwner(t *testing.T) (bareBatch, *gateway.Status) {
	b := n.newBatch(t, "org1")
	require.NoError(t, n.contract(t, "admin@org1").Deposit(t.Context(), b.Deposits))
	_, channel := n.gateway(t, "admin@org1", "org1")
	call := network.AnchorCall("org1", b.Batches)
	require.Eventually(t, func() bool {
		_, err := propose(t, channel, call, "org2", "org3").Endorse()
		return err == nil
	}, eventually, tick)
	status := commit(t, propose(t, channel, call, "org2", "org3"))
	require.Equal(t, peer.TxValidationCode_ENDORSEMENT_POLICY_FAILURE, status.Code)
	return b, status
}

func TestTrapInvalidWriteStallsTheOwner(t *testing.T) {
	n := sharedNetwork(t)
	_, status := n.anchorWithoutOwner(t)
	skipped := regexp.MustCompile("Skipping invalid key .*" + status.TransactionID)
	assert.True(t, skipped.MatchString(n.log(t, "peer0.org1")), "the owner's peer waits for data that nobody will send")
}

func TestTrapSignedBlockProvesNoCommit(t *testing.T) {
	n := sharedNetwork(t)
	b, status := n.anchorWithoutOwner(t)
	_, channel := n.gateway(t, "admin@org1", "org1")
	block := query(t, channel, "qscc", "GetBlockByNumber", new(common.Block), strconv.FormatUint(status.BlockNumber, 10))
	flags := block.Metadata.Metadata[common.BlockMetadataIndex_TRANSACTIONS_FILTER]
	require.Contains(t, flags, byte(status.Code))

	clear(flags) // All valid, it now says.
	assert.True(t, signedByOrderer(t, block))

	_, err := n.contract(t, "admin@org1").Receipt(t.Context(), b.ID, 0, 1)
	assert.ErrorIs(t, err, chaincode.ErrNotFound)
}

func signedByOrderer(t *testing.T, block *common.Block) bool {
	header, err := asn1.Marshal(struct {
		Number                 int64
		PreviousHash, DataHash []byte
	}{int64(block.Header.Number), block.Header.PreviousHash, block.Header.DataHash})
	require.NoError(t, err)
	metadata := decode(t, block.Metadata.Metadata[common.BlockMetadataIndex_SIGNATURES], new(common.Metadata))
	signature := metadata.GetSignatures()[0]
	creator := decode(t, signature.GetSignatureHeader(), new(common.SignatureHeader)).GetCreator()
	cert, err := identity.ParseCertificate(decode(t, creator, new(msp.SerializedIdentity)).GetIdBytes())
	require.NoError(t, err)
	return sha256.Sum256(slices.Concat(block.Data.Data...)) == [sha256.Size]byte(block.Header.DataHash) &&
		identity.Verify(cert, slices.Concat(metadata.GetValue(), signature.GetSignatureHeader(), header), signature.GetSignature())
}

func TestTrapSignaturesAloneProveLittle(t *testing.T) {
	n := sharedNetwork(t)
	owner := n.contract(t, "admin@org1")
	b := n.newBatch(t, "org1").commit(t, owner)
	document := b.ID
	trust, err := owner.Trust(t.Context())
	require.NoError(t, err)
	genuine, err := owner.Receipt(t.Context(), document, 0, 1)
	require.NoError(t, err)
	_, endorsers, err := trust.VerifyReceipt(genuine, document)
	require.NoError(t, err)
	require.Contains(t, endorsers, "org1")

	refuses := func(trust *network.Trust, receipt *network.Receipt, document chaincode.DocumentID, why string) {
		t.Helper()
		_, _, err := trust.VerifyReceipt(receipt, document)
		assert.ErrorIs(t, err, network.ErrBadReceipt)
		assert.ErrorContains(t, err, why)
	}
	endorse := func(ledger network.Ledger, call network.Call) (receipt *network.Receipt) {
		require.Eventually(t, func() bool {
			receipt, err = ledger.Endorse(t.Context(), call)
			return err == nil
		}, eventually, tick)
		return receipt
	}
	read := network.NewCall("org1", "Anchors", document.Owner, document.ID, 0, 1)

	uncommitted := n.newBatch(t, "org1")
	require.NoError(t, owner.Deposit(t.Context(), uncommitted.Deposits))
	refuses(trust, endorse(owner.Ledger(), network.AnchorCall("org1", uncommitted.Batches)), uncommitted.ID, "not a call of Anchors")

	answer, err := owner.Ledger().Evaluate(t.Context(), read)
	require.NoError(t, err)
	name := unique("parrot")
	n.deploy(t, name, func(shim.ChaincodeStubInterface, []string) ([]byte, error) { return answer, nil }, nil)
	parroted := endorse(n.ledger(t, "admin@org1", name), read.WithMajority())
	refuses(trust, parroted, document, "another chaincode")
	refuses(&network.Trust{Channel: trust.Channel, Chaincode: name, Orgs: trust.Orgs}, parroted, document, "committed state")
	refuses(&network.Trust{Channel: "other", Chaincode: trust.Chaincode, Orgs: trust.Orgs}, genuine, document, "another channel")

	alone := endorse(owner.Ledger(), read)
	refuses(trust, alone, document, "no majority")
	twice := *alone
	twice.Endorsements = slices.Repeat(alone.Endorsements, 2)
	refuses(trust, &twice, document, "twice")

	client := n.identity(t, "admin@org2")
	endorser := encode(t, &msp.SerializedIdentity{Mspid: client.Org(), IdBytes: client.Certificate()})
	signature, err := client.Sign(slices.Concat(alone.Response, endorser))
	require.NoError(t, err)
	alone.Endorse(network.Endorsement{Endorser: endorser, Signature: signature})
	refuses(trust, alone, document, "not a peer")
}

func TestTrapCedarDiagnostics(t *testing.T) {
	n := sharedNetwork(t)
	owner, reader := n.contract(t, "admin@org3"), n.contract(t, "admin@org2")
	request, _ := n.newBatch(t, "org3").commit(t, owner).request(t)
	setPolicy := func(text string) {
		_, err := owner.SetPolicy(t.Context(), text)
		require.NoError(t, err)
	}
	defer setPolicy(chaincode.DefaultPolicy)
	var permits, failing string
	for i := range 8 {
		permits += fmt.Sprintf("permit (principal, action, resource) when { %d < 8 };\n", i)
		failing += fmt.Sprintf("forbid (principal, action, resource) when { principal.missing%d };\n", i)
	}

	// Endorsers that named the rules in their own order would disagree, which the bare ledger does not retry.
	setPolicy(permits)
	_, err := reader.Request(t.Context(), request)
	require.NoError(t, err)
	call := network.NewCall("org3", "Request", request).WithMajority()
	for range 10 {
		_, err := reader.Ledger().Endorse(t.Context(), call)
		require.NoError(t, err)
	}

	setPolicy(permits + failing)
	for range 10 {
		_, err := reader.Request(t.Context(), request)
		require.ErrorIs(t, err, chaincode.ErrDenied)
		require.ErrorContains(t, err, "line 9")
	}
}

func TestTrapClientSetsTheTime(t *testing.T) {
	n := sharedNetwork(t)
	reader := n.contract(t, "admin@org2")
	b := n.newBatch(t, "org1").commit(t, n.contract(t, "admin@org1"))
	request, _ := b.request(t)
	first, err := reader.Request(t.Context(), request)
	require.NoError(t, err)

	gw, channel := n.gateway(t, "admin@org2", "org2")
	skewed := func(by time.Duration) *gateway.Proposal {
		return withTime(t, gw, propose(t, channel, network.NewCall("", "Request", request), "org1", "org2"), time.Now().Add(by))
	}
	_, err = skewed(20 * time.Minute).Endorse()
	assert.ErrorContains(t, err, "incorrect timestamp", "a grant cannot be stretched by more than the window")
	backdated := commit(t, skewed(-10*time.Minute))
	require.True(t, backdated.Successful)

	page, err := reader.Log(t.Context(), chaincode.LogQuery{Document: b.ID, Kind: chaincode.KindGrant})
	require.NoError(t, err)
	require.Len(t, page.Entries, 2)
	newest, oldest := page.Entries[0], page.Entries[1]
	assert.Equal(t, []string{backdated.TransactionID, first.ID}, []string{newest.TxID, oldest.TxID}, "the log goes by block")
	assert.True(t, newest.Time.Before(oldest.Time))
}

func withTime(t *testing.T, gw *gateway.Gateway, proposal *gateway.Proposal, at time.Time) *gateway.Proposal {
	data, err := proposal.Bytes()
	require.NoError(t, err)
	proposed := decode(t, data, new(gatewaypb.ProposedTransaction))
	inner := decode(t, proposed.Proposal.ProposalBytes, new(peer.Proposal))
	header := decode(t, inner.Header, new(common.Header))
	channelHeader := decode(t, header.ChannelHeader, new(common.ChannelHeader))
	channelHeader.Timestamp = timestamppb.New(at)
	header.ChannelHeader = encode(t, channelHeader)
	inner.Header = encode(t, header)
	proposed.Proposal.ProposalBytes = encode(t, inner)
	proposal, err = gw.NewProposal(encode(t, proposed))
	require.NoError(t, err)
	return proposal
}

func TestTrapQueryCanMissACommit(t *testing.T) {
	n := sharedNetwork(t)
	owner, other := n.contract(t, "admin@org1"), n.contract(t, "admin@org3")
	var group errgroup.Group
	group.SetLimit(8)
	for range 200 {
		b := n.newBatch(t, "org1")
		group.Go(func() error {
			_, err := b.Submit(t.Context(), owner)
			if err == nil {
				_, err = other.Status(t.Context(), b.ID, 0, 1)
			}
			return err
		})
	}
	assert.NoError(t, group.Wait())
}

func TestTrapPurgedIDLooksUnused(t *testing.T) {
	n := sharedNetwork(t)
	owner := n.contract(t, "admin@org1")
	b := n.newBatch(t, "org1").commit(t, owner)
	require.NoError(t, owner.Erase(t.Context(), b.Batch(0), nil))

	_, _, err := owner.Ledger().Submit(t.Context(), network.DepositCall("org1", b.Deposits))
	assert.ErrorIs(t, err, chaincode.ErrUnchanged, "a replayed journal brings the seeds back")
	request, _ := b.request(t)
	_, err = owner.Request(t.Context(), request)
	assert.ErrorIs(t, err, chaincode.ErrErased)
}
