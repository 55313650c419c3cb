package network

import (
	"crypto/elliptic"
	"encoding/asn1"
	"encoding/json"
	"math/big"
	"slices"
	"testing"
	"time"

	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	"sealbook/chaincode"
	"sealbook/network/identity"
)

var testDocument = chaincode.DocumentID{Owner: "org1", ID: "000102030405060708090a0b0c0d0e0f"}

// A draft is every part of a receipt, before peers who will sign anything have signed it.
type draft struct {
	testing.TB
	trust *Trust
	cas   map[string]*identity.CA

	header                            *common.ChannelHeader
	extensionName, specName, respName string
	args                              []string
	transient                         map[string][]byte
	status                            int32
	anchors                           []chaincode.Anchor
	namespace                         string
	public                            *kvrwset.KVRWSet
	hashed                            *kvrwset.HashedRWSet
	signers                           []*identity.Identity
	// afterwards changes the signed receipt.
	afterwards func(*Receipt)
}

func newDraft(t testing.TB) *draft {
	batch := chaincode.BatchID{Document: testDocument, Index: 2}
	d := &draft{
		TB: t, trust: &Trust{Channel: "trade", Chaincode: "sealbook"}, cas: map[string]*identity.CA{},
		header:        &common.ChannelHeader{Type: int32(common.HeaderType_ENDORSER_TRANSACTION), ChannelId: "trade", TxId: TxID([]byte("nonce"), []byte("creator"))},
		extensionName: "sealbook", specName: "sealbook", respName: "sealbook", namespace: "sealbook",
		args:    []string{"Anchors", testDocument.Owner, testDocument.ID, "2", "1"},
		status:  200,
		anchors: []chaincode.Anchor{{Batch: batch, Root: []byte("root")}},
		public:  &kvrwset.KVRWSet{Reads: []*kvrwset.KVRead{{Key: chaincode.AnchorKey(batch), Version: &kvrwset.Version{BlockNum: 9}}}},
		hashed:  new(kvrwset.HashedRWSet), afterwards: func(*Receipt) {},
	}
	for _, org := range []string{"org1", "org2", "org3"} {
		d.join(org, 0)
	}
	d.signers = []*identity.Identity{d.issue("org1", identity.Peer), d.issue("org2", identity.Peer)}
	return d
}

func (d *draft) newCA(org string) *identity.CA {
	ca, err := identity.NewCA(org)
	require.NoError(d, err)
	d.cas[org] = ca
	return ca
}

func (d *draft) join(org string, block uint64) {
	d.trust.Orgs = append(d.trust.Orgs, TrustedOrg{Name: org, Roots: []string{string(d.newCA(org).Root())}, PeerOU: "peer", Since: block})
}

func (d *draft) issue(org string, role identity.Role) *identity.Identity {
	id, err := d.cas[org].Issue("node", role, nil)
	require.NoError(d, err)
	return id
}

func (d *draft) marshal(m proto.Message) []byte {
	data, err := proto.Marshal(m)
	require.NoError(d, err)
	return data
}

func (d *draft) proposal() []byte {
	input := new(peer.ChaincodeInput)
	for _, arg := range d.args {
		input.Args = append(input.Args, []byte(arg))
	}
	spec := &peer.ChaincodeSpec{ChaincodeId: &peer.ChaincodeID{Name: d.specName}, Input: input}
	return d.marshal(&peer.ChaincodeProposalPayload{Input: d.marshal(&peer.ChaincodeInvocationSpec{ChaincodeSpec: spec}), TransientMap: d.transient})
}

func (d *draft) sign() *Receipt {
	d.header.Extension = d.marshal(&peer.ChaincodeHeaderExtension{ChaincodeId: &peer.ChaincodeID{Name: d.extensionName}})
	r := &Receipt{
		ChannelHeader:   d.marshal(d.header),
		SignatureHeader: d.marshal(&common.SignatureHeader{Creator: []byte("creator"), Nonce: []byte("nonce")}),
		Proposal:        d.proposal(),
	}
	result, err := json.Marshal(d.anchors)
	require.NoError(d, err)
	r.Response = d.marshal(&peer.ProposalResponsePayload{ProposalHash: r.ProposalHash(), Extension: d.marshal(&peer.ChaincodeAction{
		ChaincodeId: &peer.ChaincodeID{Name: d.respName},
		Response:    &peer.Response{Status: d.status, Payload: result},
		Results: d.marshal(&rwset.TxReadWriteSet{NsRwset: []*rwset.NsReadWriteSet{{
			Namespace: d.namespace, Rwset: d.marshal(d.public),
			CollectionHashedRwset: []*rwset.CollectionHashedReadWriteSet{{HashedRwset: d.marshal(d.hashed)}},
		}}}),
	})})
	for _, signer := range d.signers {
		endorser := d.marshal(&msp.SerializedIdentity{Mspid: signer.Org(), IdBytes: signer.Certificate()})
		signature, err := signer.Sign(slices.Concat(r.Response, endorser))
		require.NoError(d, err)
		r.Endorse(Endorsement{endorser, signature})
	}
	d.afterwards(r)
	return r
}

// highS returns the other signature that ECDSA accepts for the same message.
func highS(t testing.TB, signature []byte) []byte {
	var parsed struct{ R, S *big.Int }
	_, err := asn1.Unmarshal(signature, &parsed)
	require.NoError(t, err)
	parsed.S.Sub(elliptic.P256().Params().N, parsed.S)
	signature, err = asn1.Marshal(parsed)
	require.NoError(t, err)
	return signature
}

func TestVerifyReceiptAccepts(t *testing.T) {
	for name, change := range map[string]func(*draft){
		"a majority":                  func(*draft) {},
		"a majority of its time":      func(d *draft) { d.join("org4", 10); d.join("org5", 11) },
		"an endorser that came later": func(d *draft) { d.newCA("org4"); d.signers = append(d.signers, d.issue("org4", identity.Peer)) },
		"an expired certificate": func(d *draft) {
			var err error
			d.signers[0], err = d.cas["org1"].Renew(d.signers[0], time.Now().Add(-time.Minute))
			require.NoError(d, err)
		},
	} {
		d := newDraft(t)
		change(d)
		anchors, endorsers, err := d.trust.VerifyReceipt(d.sign(), testDocument)
		require.NoError(t, err, name)
		assert.Equal(t, d.anchors, anchors, name)
		assert.Equal(t, []string{"org1", "org2"}, endorsers, name)
	}
}

func TestVerifyReceiptAcceptsALaterMajority(t *testing.T) {
	d := newDraft(t)
	d.join("org4", 10)
	d.join("org5", 11)
	d.signers = append(d.signers[:1], d.issue("org4", identity.Peer), d.issue("org5", identity.Peer))
	_, endorsers, err := d.trust.VerifyReceipt(d.sign(), testDocument)
	require.NoError(t, err)
	assert.Equal(t, []string{"org1", "org4", "org5"}, endorsers)
}

// Each case is signed in good form and breaks one check alone.
func TestVerifyReceiptRefuses(t *testing.T) {
	second := func(d *draft, id *identity.Identity) { d.signers[1] = id }
	for name, test := range map[string]struct {
		change func(*draft)
		reason string
	}{
		"swapped signatures": {func(d *draft) {
			d.afterwards = func(r *Receipt) { r.Endorsements[0].Signature = r.Endorsements[1].Signature }
		}, "signature of endorser 1"},
		"high S": {func(d *draft) {
			d.afterwards = func(r *Receipt) { r.Endorsements[1].Signature = highS(d, r.Endorsements[1].Signature) }
		}, "signature of endorser 2"},
		"reordered":        {func(d *draft) { d.afterwards = func(r *Receipt) { slices.Reverse(r.Endorsements) } }, "out of order"},
		"one peer twice":   {func(d *draft) { second(d, d.signers[0]) }, "org1 endorses it twice"},
		"two peers of one": {func(d *draft) { second(d, d.issue("org1", identity.Peer)) }, "org1 endorses it twice"},
		"a client":         {func(d *draft) { second(d, d.issue("org2", identity.Client)) }, "not a peer"},
		"an admin":         {func(d *draft) { second(d, d.issue("org2", identity.Admin)) }, "not a peer"},
		"no NodeOUs":       {func(d *draft) { d.trust.Orgs[1].PeerOU = "" }, "not a peer"},
		"another CA":       {func(d *draft) { d.newCA("org2"); second(d, d.issue("org2", identity.Peer)) }, "trusted CA of org2"},
		"another member's CA": {func(d *draft) {
			own := d.issue("org1", identity.Peer)
			posing, err := identity.New("org2", own.Certificate(), own.PrivateKey())
			require.NoError(d, err)
			second(d, posing)
		}, "trusted CA of org2"},
		"an unknown organisation": {func(d *draft) { d.newCA("org9"); second(d, d.issue("org9", identity.Peer)) }, "1 of 3"},
		"a later organisation":    {func(d *draft) { d.join("org4", 10); second(d, d.issue("org4", identity.Peer)) }, "1 of 3"},
		"exactly half":            {func(d *draft) { d.join("org4", 9) }, "2 of 4"},
		"not the owner":           {func(d *draft) { d.signers[0] = d.issue("org3", identity.Peer) }, "did not endorse"},
		"an unknown owner":        {func(d *draft) { d.trust.Orgs = d.trust.Orgs[1:] }, "new trust file"},

		"another channel":        {func(d *draft) { d.header.ChannelId = "other" }, "another channel"},
		"another kind of header": {func(d *draft) { d.header.Type = int32(common.HeaderType_CONFIG) }, "proposal is malformed"},
		"another transaction id": {func(d *draft) { d.header.TxId = "00" }, "proposal is malformed"},
		"a transient field":      {func(d *draft) { d.transient = map[string][]byte{"0": {1}} }, "proposal is malformed"},
		"a moved border": {func(d *draft) {
			d.afterwards = func(r *Receipt) { r.ChannelHeader = slices.Concat(r.ChannelHeader, r.SignatureHeader) }
		}, "proposal is malformed"},
		"another chaincode routed to": {func(d *draft) { d.extensionName = "other" }, "calls another chaincode"},
		"another chaincode named":     {func(d *draft) { d.specName = "other" }, "calls another chaincode"},
		"another chaincode answering": {func(d *draft) { d.respName = "other" }, "from another chaincode"},
		"another function":            {func(d *draft) { d.args[0] = "Status" }, "not a call of Anchors"},
		"another owner":               {func(d *draft) { d.args[1] = "org2" }, "another document"},
		"another id":                  {func(d *draft) { d.args[2] = "00" }, "another document"},
		"another proposal": {func(d *draft) {
			honest := d.proposal()
			d.args[0], d.afterwards = "Echo", func(r *Receipt) { r.Proposal = honest }
		}, "another proposal"},

		"a failure":           {func(d *draft) { d.status = 500 }, "a failure"},
		"a write":             {func(d *draft) { d.public.Writes = []*kvrwset.KVWrite{{Key: "k"}} }, "holds writes"},
		"a policy write":      {func(d *draft) { d.public.MetadataWrites = []*kvrwset.KVMetadataWrite{{Key: "k"}} }, "holds writes"},
		"a private write":     {func(d *draft) { d.hashed.HashedWrites = []*kvrwset.KVWriteHash{{IsDelete: true}} }, "holds writes"},
		"no anchors":          {func(d *draft) { d.anchors = []chaincode.Anchor{} }, "not the anchors"},
		"another batch":       {func(d *draft) { d.args[3] = "1" }, "not the anchors"},
		"too many anchors":    {func(d *draft) { d.args[4] = "0" }, "not the anchors"},
		"no read":             {func(d *draft) { d.public.Reads = nil }, "committed state"},
		"a read of nothing":   {func(d *draft) { d.public.Reads[0].Version = nil }, "committed state"},
		"a read of elsewhere": {func(d *draft) { d.namespace = "other" }, "committed state"},
	} {
		d := newDraft(t)
		test.change(d)
		_, _, err := d.trust.VerifyReceipt(d.sign(), testDocument)
		assert.ErrorIs(t, err, ErrBadReceipt, name)
		assert.ErrorContains(t, err, test.reason, name)
	}
}

func TestVerifySignature(t *testing.T) {
	d, message := newDraft(t), []byte("message")
	id := d.issue("org1", identity.Client)
	signature, err := id.Sign(message)
	require.NoError(t, err)
	verify := func(org string, message, signature []byte) error {
		user, err := d.trust.VerifySignature(org, id.Certificate(), message, signature)
		assert.Equal(t, err == nil, user == "node@org1")
		return err
	}
	assert.NoError(t, verify("org1", message, signature))
	assert.Error(t, verify("org2", message, signature))
	assert.Error(t, verify("org9", message, signature))
	assert.Error(t, verify("org1", message[1:], signature))
	assert.Error(t, verify("org1", message, highS(t, signature)))
	assert.Error(t, verify("org1", message, append(signature, 0)))

	cert, key, err := d.cas["org1"].IssueTLS("node")
	require.NoError(t, err)
	id, err = identity.New("org1", cert, key)
	require.NoError(t, err)
	assert.Error(t, d.trust.VerifyMember("org1", id.X509()), "a TLS certificate is no member's")
}
