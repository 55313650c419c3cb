package network

import (
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"
)

// A response is what the endorsers of a receipt signed, unpacked.
type response struct {
	proposalHash []byte
	chaincode    string
	status       int32
	result       []byte
	// reads holds the version of each public key of the chaincode that was
	// read, and nil for one that was absent.
	reads map[string]*kvrwset.Version
	// writes is whether the call would change anything, in any namespace.
	writes bool
}

func (r *Receipt) response() (*response, error) {
	var (
		payload peer.ProposalResponsePayload
		action  peer.ChaincodeAction
		sets    rwset.TxReadWriteSet
	)
	malformed := badReceipt("its response is malformed")
	if proto.Unmarshal(r.Response, &payload) != nil ||
		proto.Unmarshal(payload.GetExtension(), &action) != nil ||
		proto.Unmarshal(action.GetResults(), &sets) != nil {
		return nil, malformed
	}
	out := &response{
		proposalHash: payload.GetProposalHash(),
		chaincode:    action.GetChaincodeId().GetName(),
		status:       action.GetResponse().GetStatus(),
		result:       action.GetResponse().GetPayload(),
		reads:        map[string]*kvrwset.Version{},
	}
	for _, namespace := range sets.GetNsRwset() {
		var public kvrwset.KVRWSet
		if proto.Unmarshal(namespace.GetRwset(), &public) != nil {
			return nil, malformed
		}
		out.writes = out.writes || len(public.GetWrites())+len(public.GetMetadataWrites()) > 0
		for _, collection := range namespace.GetCollectionHashedRwset() {
			var hashed kvrwset.HashedRWSet
			if proto.Unmarshal(collection.GetHashedRwset(), &hashed) != nil {
				return nil, malformed
			}
			out.writes = out.writes || len(hashed.GetHashedWrites())+len(hashed.GetMetadataWrites()) > 0
		}
		if namespace.GetNamespace() == out.chaincode {
			for _, read := range public.GetReads() {
				out.reads[read.GetKey()] = read.GetVersion()
			}
		}
	}
	return out, nil
}

// decodeResponse returns the result and the reads of an endorsement by a peer
// that the caller trusts. It checks no signature.
func decodeResponse[T any](r *Receipt) (v T, reads map[string]*kvrwset.Version, err error) {
	response, err := r.response()
	if err != nil {
		return v, nil, err
	}
	v, err = decode[T](response.result, nil)
	return v, response.reads, err
}
