package chaincode

import (
	"strconv"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/cid"
	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-contract-api-go/v2/contractapi"
)

// A transaction is one call of the contract.
type transaction struct {
	contractapi.TransactionContext
	stub   shim.ChaincodeStubInterface
	peer   Peer
	caller Principal
	// time is the client's word. Every endorser sees the same.
	time time.Time
}

func (tx *transaction) begin() (err error) {
	defer tag(&err)
	stub := tx.GetStub().(peerStub)
	tx.stub, tx.peer = stub.ChaincodeStubInterface, stub.peer

	client, err := cid.New(tx.stub)
	if err != nil {
		return refuse(ErrDenied, "the caller's identity cannot be read")
	}
	org, _ := client.GetMSPID()
	cert, _ := client.GetX509Certificate()
	if cert == nil {
		return refuse(ErrDenied, "the caller needs an X.509 identity")
	}
	if tx.caller, err = NewPrincipal(org, cert); err != nil {
		return err
	}
	stamp, err := tx.stub.GetTxTimestamp()
	tx.time = stamp.AsTime()
	return err
}

// requireMember refuses a caller from outside org. Fabric's implicit
// collections check nobody, so this is the only guard on them.
func (tx *transaction) requireMember(org, action string) error {
	if tx.caller.Org != org {
		return refuse(ErrDenied, "only a member of %s may %s, and the caller is %s", org, action, tx.caller.Name)
	}
	return nil
}

// requirePeer refuses to run anywhere but at org, the one place where its seeds belong.
func (tx *transaction) requirePeer(org string) error {
	if tx.peer.Org != org {
		return refuse(ErrWrongPeer, "this call is for a peer of %s alone, and reached one of %s", org, tx.peer.Org)
	}
	return nil
}

// requireOwnBatches checks the batches of a call, which must be the caller's organisation's.
func (tx *transaction) requireOwnBatches(batches []BatchID, action string) error {
	if len(batches) == 0 || len(batches) > MaxCallBatches {
		return refuse(ErrInvalid, "a call takes 1 to %d batches", MaxCallBatches)
	}
	seen := make(map[BatchID]bool, len(batches))
	for _, batch := range batches {
		if err := batch.validate(); err != nil {
			return err
		}
		if err := tx.requireMember(batch.Document.Owner, action); err != nil {
			return err
		}
		// A transaction cannot read its own writes, so the second would win unchecked.
		if seen[batch] {
			return refuse(ErrInvalid, "%s is in the call twice", batch)
		}
		seen[batch] = true
	}
	return nil
}

// TransientKey names the transient field that goes with the i-th batch of a call.
func TransientKey(i int) string { return strconv.Itoa(i) }

// payloads checks the batches of a Deposit or an Anchor, and returns the transient field of each.
func (tx *transaction) payloads(batches []BatchID, action string) ([][]byte, error) {
	if err := tx.requireOwnBatches(batches, action); err != nil {
		return nil, err
	}
	transient, err := tx.stub.GetTransient()
	if err != nil {
		return nil, err
	}
	payloads := make([][]byte, len(batches))
	size := 0
	for i := range batches {
		payloads[i] = transient[TransientKey(i)]
		size += len(payloads[i])
	}
	if size > MaxCallBytes {
		return nil, refuse(ErrInvalid, "a call carries at most %d bytes of hashes or seeds", MaxCallBytes)
	}
	return payloads, nil
}
