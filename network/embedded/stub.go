package embedded

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/queryresult"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"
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
	peer      string
	orgs      []network.TrustedOrg
	paginated bool
	// fault is a failure of the store, which outranks whatever the contract makes of it.
	fault error
}

var errPaginatedWrite = errors.New("paginated queries are for read-only transactions")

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
	case s.paginated:
		return errPaginatedWrite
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

func (s *stub) GetStateByRange(start, end string) (shim.StateQueryIteratorInterface, error) {
	found, versions, err := s.scan(start, end, -1)
	s.ranges = append(s.ranges, rangeRead{start, end, versions})
	return found, err
}

func (s *stub) GetStateByRangeWithPagination(start, end string, size int32, bookmark string) (shim.StateQueryIteratorInterface, *peer.QueryResponseMetadata, error) {
	if len(s.writes)+len(s.policies) > 0 {
		return nil, nil, errPaginatedWrite
	}
	s.paginated = true
	found, _, err := s.scan(cmp.Or(bookmark, start), end, int(size)+1)
	metadata := new(peer.QueryResponseMetadata)
	if len(*found) > int(size) {
		metadata.Bookmark, *found = (*found)[size].GetKey(), (*found)[:size]
	}
	metadata.FetchedRecordsCount = int32(len(*found))
	return found, metadata, err
}

// scan reads a range, or its first limit keys if that is not negative.
func (s *stub) scan(start, end string, limit int) (*rows, map[string]uint64, error) {
	found, versions := new(rows), map[string]uint64{}
	for key, r := range s.snap.scan(start, end) {
		if len(*found) == limit {
			break
		}
		value, err := s.value(r)
		if err != nil {
			return found, nil, err
		}
		*found, versions[key] = append(*found, &queryresult.KV{Namespace: chaincodeName, Key: key, Value: value}), r.Block
	}
	return found, versions, nil
}

type rows []*queryresult.KV

func (r *rows) HasNext() bool { return len(*r) > 0 }
func (r *rows) Close() error  { return nil }

func (r *rows) Next() (*queryresult.KV, error) {
	if !r.HasNext() {
		return nil, errors.New("the range has no more keys")
	}
	next := (*r)[0]
	*r = (*r)[1:]
	return next, nil
}
