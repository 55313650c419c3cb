package chaincode

import (
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-contract-api-go/v2/contractapi"
	"github.com/hyperledger/fabric-contract-api-go/v2/metadata"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
)

// contractAPI is Fabric's router. It is slow to make, so all peers of a process share one.
var contractAPI = sync.OnceValues(func() (*contractapi.ContractChaincode, error) {
	router, err := contractapi.NewChaincode(&contract{contractapi.Contract{
		Name:                      "sealbook",
		TransactionContextHandler: new(transaction),
		BeforeTransaction:         (*transaction).begin,
		UnknownTransaction:        unknownFunction,
	}})
	if err != nil {
		return nil, err
	}
	router.TransactionSerializer = serializer{}
	return router, nil
})

// callDirectly takes the steps of [contractAPI]'s router, without its metadata.
func callDirectly(stub shim.ChaincodeStubInterface) *peer.Response {
	result, err := callMethod(stub)
	if err != nil {
		return shim.Error(err.Error())
	}
	return shim.Success([]byte(result))
}

func callMethod(stub shim.ChaincodeStubInterface) (string, error) {
	tx := new(transaction)
	tx.SetStub(stub)
	if err := tx.begin(); err != nil {
		return "", err
	}
	name, args := stub.GetFunctionAndParameters()
	method := reflect.ValueOf(new(contract)).MethodByName(name)
	// The methods that describe the contract to the contract API take no transaction.
	if !method.IsValid() || method.Type().NumIn() == 0 {
		return "", unknownFunction()
	}
	in := make([]reflect.Value, method.Type().NumIn())
	if len(args) < len(in)-1 {
		return "", fmt.Errorf("%s takes %d arguments", name, len(in)-1)
	}
	in[0] = reflect.ValueOf(tx)
	for i := 1; i < len(in); i++ {
		var err error
		if in[i], err = (serializer{}).FromString(args[i-1], method.Type().In(i), nil, nil); err != nil {
			return "", err
		}
	}
	out := method.Call(in)
	if err, _ := out[len(out)-1].Interface().(error); err != nil || len(out) == 1 {
		return "", err
	}
	return serializer{}.ToString(out[0], out[0].Type(), nil, nil)
}

func unknownFunction() (err error) {
	defer tag(&err)
	return refuse(ErrInvalid, "the contract, version %d, has no such function", Version)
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
