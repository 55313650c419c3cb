package chaincode

import (
	"encoding/json"
	"errors"
	"reflect"
	"sync"
	"time"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-contract-api-go/v2/contractapi"
	"github.com/hyperledger/fabric-contract-api-go/v2/metadata"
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

// New returns the contract as one organisation runs it.
func New(p Peer) (shim.Chaincode, error) {
	if err := ValidateOrg(p.Org); err != nil {
		return nil, err
	}
	if p.Keyring == nil {
		return nil, errors.New("the contract needs a source of wrapping keys")
	}
	if p.Now == nil {
		p.Now = time.Now
	}
	router, err := newRouter()
	if err != nil {
		return nil, err
	}
	return &instance{router, p}, nil
}

// contract's exported methods are the functions that clients call. It has no state.
type contract struct{ contractapi.Contract }

// newRouter reflects on the contract, which is slow, so all peers of a process share one.
var newRouter = sync.OnceValues(func() (*contractapi.ContractChaincode, error) {
	router, err := contractapi.NewChaincode(&contract{contractapi.Contract{
		Name:                      "sealbook",
		TransactionContextHandler: new(transaction),
		BeforeTransaction:         (*transaction).begin,
		UnknownTransaction: func() (err error) {
			defer tag(&err)
			return refuse(ErrInvalid, "the contract, version %d, has no such function", Version)
		},
	}})
	if err != nil {
		return nil, err
	}
	router.TransactionSerializer = serializer{}
	return router, nil
})

// GetEvaluateTransactions marks the queries in the contract's metadata.
func (*contract) GetEvaluateTransactions() []string {
	return []string{"Info", "Anchors", "Status", "Hashes", "Grant", "Release", "Policy", "Log"}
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

// An instance binds the shared router to one peer.
type instance struct {
	router *contractapi.ContractChaincode
	peer   Peer
}

// peerStub carries the peer through the router to the transaction.
type peerStub struct {
	shim.ChaincodeStubInterface
	peer Peer
}

func (*instance) Init(shim.ChaincodeStubInterface) *peer.Response { return shim.Success(nil) }

func (i *instance) Invoke(stub shim.ChaincodeStubInterface) *peer.Response {
	stub.StartWriteBatch() // The shim sends the writes in one message when Invoke returns.
	return i.router.Invoke(peerStub{stub, i.peer})
}

// tag puts an error's kind into its text, which is all that the router passes on.
func tag(err *error) {
	if *err != nil {
		*err = errors.New(EncodeError(*err))
	}
}

// serializer passes strings as they are and all else as JSON. The default one
// quotes bad arguments in its errors and walks megabytes of keys and hashes
// against a schema; the functions check their arguments themselves.
type serializer struct{}

func (serializer) FromString(arg string, t reflect.Type, _ *metadata.ParameterMetadata, _ *metadata.ComponentMetadata) (_ reflect.Value, err error) {
	defer tag(&err)
	if len(arg) > MaxArgumentBytes {
		return reflect.Value{}, refuse(ErrInvalid, "an argument has at most %d bytes", MaxArgumentBytes)
	}
	if t.Kind() == reflect.String {
		return reflect.ValueOf(arg), nil
	}
	value := reflect.New(t)
	if json.Unmarshal([]byte(arg), value.Interface()) != nil {
		return reflect.Value{}, refuse(ErrInvalid, "an argument is not the JSON of %s", t)
	}
	return value.Elem(), nil
}

func (serializer) ToString(result reflect.Value, t reflect.Type, _ *metadata.ReturnMetadata, _ *metadata.ComponentMetadata) (string, error) {
	if t.Kind() == reflect.String {
		return result.String(), nil
	}
	data, err := json.Marshal(result.Interface())
	return string(data), err
}
