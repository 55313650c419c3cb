package embedded

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"google.golang.org/protobuf/types/known/timestamppb"

	"sealbook/chaincode"
	"sealbook/network"
)

// effects is all that one peer's simulation of a call comes to. Endorsers must agree on it.
type effects struct {
	result []byte
	// reads holds the version of each key read, and zero for one that was absent.
	reads  map[stateKey]uint64
	ranges []rangeRead
	// writes holds an empty value for a key that is deleted or purged.
	writes   map[stateKey][]byte
	policies map[stateKey][]byte

	eventName string
	event     []byte
}

type rangeRead struct {
	start, end string
	versions   map[string]uint64
}

// writtenKeys returns, in order, the keys whose value or policy is set.
func (e *effects) writtenKeys() []stateKey {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(e.writes)), maps.Keys(e.policies))
	slices.SortFunc(keys, compareKeys)
	return slices.Compact(keys)
}

func compareKeys(a, b stateKey) int {
	return cmp.Or(cmp.Compare(a.collection, b.collection), cmp.Compare(a.key, b.key))
}

// A stub is one peer's side of one call. As on Fabric, reads see committed
// state only, and writes are merely noted.
//
// It has the calls that the contract makes. The embedded interface is nil, so
// a contract that starts to make another fails its first test.
type stub struct {
	shim.ChaincodeStubInterface
	*proposal
	effects
	snap *snapshot
	// peer is the organisation that simulates, and orgs are all on the channel.
	peer string
	orgs []network.TrustedOrg
	// readOnly is set by a query that Fabric cannot check again at commit.
	readOnly bool
	// fault is a failure of the store, which outranks whatever the contract makes of it.
	fault error
}

var errReadOnly = errors.New("paginated queries and ranges of private data are for read-only transactions")

func (s *stub) GetFunctionAndParameters() (string, []string) { return s.call.Function, s.call.Args }
func (s *stub) GetTxID() string                              { return s.txID }
func (s *stub) GetCreator() ([]byte, error)                  { return s.creator, nil }
func (s *stub) GetTransient() (map[string][]byte, error)     { return s.call.Transient, nil }
func (s *stub) StartWriteBatch()                             {}

func (s *stub) GetTxTimestamp() (*timestamppb.Timestamp, error) { return s.timestamp, nil }

func (s *stub) SetEvent(name string, payload []byte) error {
	s.eventName, s.event = name, payload
	return nil
}

func (s *stub) read(key stateKey) (record, error) {
	if err := s.checkCollection(key.collection); err != nil {
		return record{}, err
	}
	r := s.snap.record(key)
	s.reads[key] = r.Block
	return r, nil
}

func (s *stub) value(r record) ([]byte, error) {
	value, err := s.snap.value(r)
	s.fault = cmp.Or(s.fault, err)
	return value, err
}

func (s *stub) write(to map[stateKey][]byte, key stateKey, value []byte) error {
	switch {
	case key.key == "" || !utf8.ValidString(key.key):
		return errors.New("a key must be UTF-8 and not empty")
	case s.readOnly:
		return errReadOnly
	}
	to[key] = value
	return s.checkCollection(key.collection)
}

func (s *stub) checkCollection(name string) error {
	if name != "" && collectionOwner(s.orgs, name) == "" {
		return fmt.Errorf("collection %s is not defined", name)
	}
	return nil
}

// collectionOwner returns the organisation whose implicit collection has that name, if any.
func collectionOwner(orgs []network.TrustedOrg, name string) string {
	for _, org := range orgs {
		if chaincode.Collection(org.Name) == name {
			return org.Name
		}
	}
	return ""
}

func (s *stub) GetState(key string) ([]byte, error) { return s.GetPrivateData("", key) }

func (s *stub) GetMultipleStates(keys ...string) (values [][]byte, err error) {
	values = make([][]byte, len(keys))
	for i, key := range keys {
		if values[i], err = s.GetState(key); err != nil {
			return nil, err
		}
	}
	return values, nil
}

// GetPrivateData looks at which peer asks and, like Fabric, not at which client.
func (s *stub) GetPrivateData(collection, key string) ([]byte, error) {
	r, err := s.read(stateKey{collection, key})
	if err != nil {
		return nil, err
	}
	if r.Block != 0 && collection != "" && collection != chaincode.Collection(s.peer) {
		return nil, errors.New("private data matching public hash version is not available")
	}
	return s.value(r)
}

func (s *stub) GetPrivateDataHash(collection, key string) ([]byte, error) {
	r, err := s.read(stateKey{collection, key})
	if r.Block == 0 {
		return nil, err
	}
	return r.Hash[:], nil
}

func (s *stub) PutState(key string, value []byte) error { return s.PutPrivateData("", key, value) }

func (s *stub) PutPrivateData(collection, key string, value []byte) error {
	return s.write(s.writes, stateKey{collection, key}, value)
}

func (s *stub) PurgePrivateData(collection, key string) error {
	return s.PutPrivateData(collection, key, nil)
}

func (s *stub) SetStateValidationParameter(key string, policy []byte) error {
	return s.write(s.policies, stateKey{"", key}, policy)
}
