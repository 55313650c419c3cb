package fabric

import (
	"context"
	"errors"
	"iter"

	"github.com/hyperledger/fabric-gateway/pkg/client"
	"github.com/hyperledger/fabric-protos-go-apiv2/gateway"
	"google.golang.org/protobuf/proto"

	"sealbook/network"
	"sealbook/network/internal/wait"
)

// Events implements [network.Ledger]. When a peer goes away, the stream goes on
// at the next block from another, or from the same one if it is soon back.
func (l *Ledger) Events(ctx context.Context, block uint64) iter.Seq2[network.ChaincodeEvent, error] {
	return func(yield func(network.ChaincodeEvent, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		for next := block; ; {
			var stream gateway.Gateway_ChaincodeEventsClient
			err := l.persist(ctx, streamFactor*l.config.Patience, func(via Endpoint) (err error) {
				if stream, err = l.openEvents(ctx, next); err != nil {
					return l.explainGateway(err, via)
				}
				return nil
			})
			if err == nil {
				err = l.relay(ctx, stream, &next, yield)
			}
			if errors.Is(err, errStopped) {
				return
			}
			if err != nil {
				yield(network.ChaincodeEvent{}, err)
				return
			}
		}
	}
}

var errStopped = errors.New("the caller has stopped reading")

// relay yields a stream's events and keeps next at the first block that it has
// not seen. It returns nil if the stream broke and is worth opening again.
func (l *Ledger) relay(ctx context.Context, stream gateway.Gateway_ChaincodeEventsClient, next *uint64, yield func(network.ChaincodeEvent, error) bool) error {
	via, failOver := l.peers.current()
	for {
		// One response holds all the events of a block.
		response, err := stream.Recv()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			if err = l.explainGateway(err, via); !errors.Is(err, network.ErrUnreachable) {
				return err
			}
			failOver()
			return wait.For(ctx, longestPause)
		}
		for _, event := range response.GetEvents() {
			commit := network.Commit{TxID: event.GetTxId(), Block: response.GetBlockNumber()}
			if !yield(network.ChaincodeEvent{Commit: commit, Name: event.GetEventName(), Payload: event.GetPayload()}, nil) {
				return errStopped
			}
		}
		*next = response.GetBlockNumber() + 1
	}
}

// openEvents has the gateway library build the request but not run it, since
// the library's channel hides why a stream ended.
func (l *Ledger) openEvents(ctx context.Context, block uint64) (gateway.Gateway_ChaincodeEventsClient, error) {
	request, err := l.channel.NewChaincodeEventsRequest(l.config.Chaincode, client.WithStartBlock(block))
	if err != nil {
		return nil, err
	}
	data, err := request.Bytes()
	if err != nil {
		return nil, err
	}
	var signed gateway.SignedChaincodeEventsRequest
	if err := proto.Unmarshal(data, &signed); err != nil {
		return nil, err
	}
	if signed.Signature, err = l.id.Sign(signed.GetRequest()); err != nil {
		return nil, err
	}
	return gateway.NewGatewayClient(l.peers).ChaincodeEvents(ctx, &signed)
}
