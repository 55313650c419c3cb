package chaincode

import (
	"errors"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-contract-api-go/v2/contractapi"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
)

// Version is that of the contract's functions and state layout.
const Version = 1

// A Peer is what one running copy of the contract knows beyond the ledger.
type Peer struct {
	// Org is the MSP ID of the organisation whose peers call this copy.
	Org string
	// Keyring returns that organisation's wrapping keys. It is called for each
	// use, so a rotation needs no restart.
	Keyring func() (*Keyring, error)
	// Now is the peer's clock. Nil means [time.Now].
	Now func() time.Time
}

// Info describes the copy of the contract that answered.
type Info struct {
	Version int    `json:"version"`
	Org     string `json:"org"`
	// Keys names the wrapping keys that it holds, oldest first.
	Keys []string `json:"keys"`
}

// New returns the contract as one organisation's chaincode server runs it, behind Fabric's contract API.
func New(p Peer) (shim.Chaincode, error) {
	router, err := contractAPI()
	if err != nil {
		return nil, err
	}
	return newInstance(p, router.Invoke)
}

// NewInProcess returns the same contract for a ledger that runs it in the
// caller's process, where the contract API would cost every command 19 ms to
// compile schemas, and would read a metadata file from the working directory.
func NewInProcess(p Peer) (shim.Chaincode, error) { return newInstance(p, callDirectly) }

// An instance binds a router, which finds and calls the function that a stub names, to one peer.
type instance struct {
	route func(shim.ChaincodeStubInterface) *peer.Response
	peer  Peer
}

func newInstance(p Peer, route func(shim.ChaincodeStubInterface) *peer.Response) (shim.Chaincode, error) {
	if err := ValidateOrg(p.Org); err != nil {
		return nil, err
	}
	if p.Keyring == nil {
		return nil, errors.New("the contract needs a source of wrapping keys")
	}
	if p.Now == nil {
		p.Now = time.Now
	}
	return &instance{route, p}, nil
}

// peerStub carries the peer through the router to the transaction.
type peerStub struct {
	shim.ChaincodeStubInterface
	peer Peer
}

func (*instance) Init(shim.ChaincodeStubInterface) *peer.Response { return shim.Success(nil) }

func (i *instance) Invoke(stub shim.ChaincodeStubInterface) *peer.Response {
	stub.StartWriteBatch() // The shim sends the writes in one message when Invoke returns.
	return i.route(peerStub{stub, i.peer})
}

// contract's exported methods are the functions that clients call. It has no state.
type contract struct{ contractapi.Contract }

// GetEvaluateTransactions marks the queries in the contract's metadata.
func (*contract) GetEvaluateTransactions() []string {
	return []string{"Info", "Anchors", "Status", "Hashes", "Grant", "Release", "Policy", "Log", "Unanchored"}
}

// Info says which organisation runs this copy, and with which wrapping keys.
func (*contract) Info(tx *transaction) (_ *Info, err error) {
	defer tag(&err)
	keyring, err := tx.peer.Keyring()
	if err != nil {
		return nil, err
	}
	return &Info{Version, tx.peer.Org, keyring.IDs()}, nil
}

// tag puts an error's kind into its text, which is all that the router passes on.
func tag(err *error) {
	if *err != nil {
		*err = errors.New(EncodeError(*err))
	}
}
