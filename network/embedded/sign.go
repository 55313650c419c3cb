package embedded

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/msp"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
	"sealbook/network/identity"
)

// sign gives an outcome the form in which Fabric's peers would endorse it.
func (l *Ledger) sign(e *endorsed) (*network.Receipt, error) {
	id := &peer.ChaincodeID{Name: chaincodeName}
	args := [][]byte{[]byte(e.call.Function)}
	for _, arg := range e.call.Args {
		args = append(args, []byte(arg))
	}
	r := &network.Receipt{
		ChannelHeader: marshal(&common.ChannelHeader{
			Type: int32(common.HeaderType_ENDORSER_TRANSACTION), Timestamp: e.timestamp, ChannelId: channelName, TxId: e.txID,
			Extension: marshal(&peer.ChaincodeHeaderExtension{ChaincodeId: id}),
		}),
		SignatureHeader: marshal(&common.SignatureHeader{Creator: e.creator, Nonce: e.nonce}),
		Proposal: marshal(&peer.ChaincodeProposalPayload{Input: marshal(&peer.ChaincodeInvocationSpec{
			ChaincodeSpec: &peer.ChaincodeSpec{ChaincodeId: id, Input: &peer.ChaincodeInput{Args: args}},
		})}),
	}
	r.Response = marshal(&peer.ProposalResponsePayload{
		ProposalHash: r.ProposalHash(),
		Extension: marshal(&peer.ChaincodeAction{
			Results:     marshal(&rwset.TxReadWriteSet{NsRwset: []*rwset.NsReadWriteSet{e.readWriteSet()}}),
			Response:    &peer.Response{Status: shim.OK, Payload: e.result},
			ChaincodeId: id,
		}),
	})
	for _, org := range e.endorsers {
		signer, err := l.signer(org)
		if err != nil {
			return nil, err
		}
		endorser := serialize(signer)
		signature, err := signer.Sign(slices.Concat(r.Response, endorser))
		if err != nil {
			return nil, err
		}
		r.Endorse(network.Endorsement{Endorser: endorser, Signature: signature})
	}
	return r, nil
}

// signer returns the identity of org's peer. It is issued on first use and
// never stored, so there is none to lose or to renew.
func (l *Ledger) signer(org string) (*identity.Identity, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.signers[org] == nil {
		ca, err := l.peers.CA(org)
		if err != nil {
			return nil, err
		}
		if l.signers[org], err = ca.Issue("peer0", identity.Peer, nil); err != nil {
			return nil, err
		}
	}
	return l.signers[org], nil
}

// readWriteSet lists the keys read and written. Those of collections appear as hashes.
func (e *effects) readWriteSet() *rwset.NsReadWriteSet {
	public, hashed := new(kvrwset.KVRWSet), map[string]*kvrwset.HashedRWSet{}
	collection := func(name string) *kvrwset.HashedRWSet {
		if hashed[name] == nil {
			hashed[name] = new(kvrwset.HashedRWSet)
		}
		return hashed[name]
	}
	for _, key := range slices.SortedFunc(maps.Keys(e.reads), compareKeys) {
		var version *kvrwset.Version
		if block := e.reads[key]; block != 0 {
			version = &kvrwset.Version{BlockNum: block}
		}
		if key.collection == "" {
			public.Reads = append(public.Reads, &kvrwset.KVRead{Key: key.key, Version: version})
		} else {
			set := collection(key.collection)
			set.HashedReads = append(set.HashedReads, &kvrwset.KVReadHash{KeyHash: digest([]byte(key.key)), Version: version})
		}
	}
	for _, key := range e.writtenKeys() {
		if policy, ok := e.policies[key]; ok {
			public.MetadataWrites = append(public.MetadataWrites, &kvrwset.KVMetadataWrite{
				Key: key.key, Entries: []*kvrwset.KVMetadataEntry{{Name: peer.MetaDataKeys_VALIDATION_PARAMETER.String(), Value: policy}},
			})
		}
		if value, ok := e.writes[key]; ok && key.collection == "" {
			public.Writes = append(public.Writes, &kvrwset.KVWrite{Key: key.key, IsDelete: len(value) == 0, Value: value})
		} else if ok {
			set := collection(key.collection)
			set.HashedWrites = append(set.HashedWrites,
				&kvrwset.KVWriteHash{KeyHash: digest([]byte(key.key)), IsDelete: len(value) == 0, ValueHash: digest(value)})
		}
	}
	set := &rwset.NsReadWriteSet{Namespace: chaincodeName, Rwset: marshal(public)}
	for _, name := range slices.Sorted(maps.Keys(hashed)) {
		set.CollectionHashedRwset = append(set.CollectionHashedRwset,
			&rwset.CollectionHashedReadWriteSet{CollectionName: name, HashedRwset: marshal(hashed[name])})
	}
	return set
}

func digest(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:]
}

func serialize(id *identity.Identity) []byte {
	return marshal(&msp.SerializedIdentity{Mspid: id.Org(), IdBytes: id.Certificate()})
}

func marshal(m proto.Message) []byte {
	data, err := proto.Marshal(m)
	if err != nil {
		panic(err) // Only a string that is not UTF-8 fails, and the contract builds keys from checked names.
	}
	return data
}
