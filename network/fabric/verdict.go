package fabric

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/common"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/rwset/kvrwset"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
)

// explainVerdict gives the error of a transaction that was committed as invalid.
func (l *Ledger) explainVerdict(ctx context.Context, status *client.Status) error {
	err := fmt.Errorf("transaction %s is invalid (%s)", status.TransactionID, status.Code)
	switch status.Code {
	case peer.TxValidationCode_MVCC_READ_CONFLICT, peer.TxValidationCode_PHANTOM_READ_CONFLICT:
		return fmt.Errorf("%w: %w", network.ErrConflict, err)
	case peer.TxValidationCode_ENDORSEMENT_POLICY_FAILURE:
		if l.lostRace(ctx, status) {
			return fmt.Errorf("%w: %w", network.ErrConflict, err)
		}
		return fmt.Errorf("%w: %w; the chaincode's policy must be a majority of the organisations", network.ErrEndorsement, err)
	}
	return err
}

// lostRace reports whether an earlier transaction of the block set the
// endorsement policy of a key that this one sets too. Fabric then fails the later
// one's endorsement, whoever gave it, before it looks for a version conflict.
func (l *Ledger) lostRace(ctx context.Context, status *client.Status) bool {
	block, err := l.systemBlock(ctx, "qscc", "GetBlockByNumber", strconv.FormatUint(status.BlockNumber, 10))
	if err != nil {
		return false
	}
	taken := map[string]bool{}
	for _, data := range block.GetData().GetData() {
		txID, keys := l.policiesSetBy(data)
		if txID == status.TransactionID {
			return slices.ContainsFunc(keys, func(key string) bool { return taken[key] })
		}
		for _, key := range keys {
			taken[key] = true
		}
	}
	return false
}

// policiesSetBy returns a transaction's id, and the contract's keys whose policy it sets.
func (l *Ledger) policiesSetBy(transaction []byte) (txID string, keys []string) {
	var (
		envelope common.Envelope
		header   common.ChannelHeader
		response peer.ProposalResponsePayload
		action   peer.ChaincodeAction
		effects  rwset.TxReadWriteSet
	)
	if proto.Unmarshal(transaction, &envelope) != nil {
		return "", nil
	}
	parts, err := network.NewReceipt(&envelope)
	if err != nil ||
		proto.Unmarshal(parts.ChannelHeader, &header) != nil ||
		proto.Unmarshal(parts.Response, &response) != nil ||
		proto.Unmarshal(response.GetExtension(), &action) != nil ||
		proto.Unmarshal(action.GetResults(), &effects) != nil {
		return "", nil
	}
	for _, namespace := range effects.GetNsRwset() {
		var set kvrwset.KVRWSet
		if namespace.GetNamespace() != l.config.Chaincode || proto.Unmarshal(namespace.GetRwset(), &set) != nil {
			continue
		}
		for _, write := range set.GetMetadataWrites() {
			keys = append(keys, write.GetKey())
		}
	}
	return header.GetTxId(), keys
}
