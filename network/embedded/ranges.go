package embedded

import (
	"cmp"
	"errors"

	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/queryresult"
	"github.com/hyperledger/fabric-protos-go-apiv2/peer"

	"sealbook/chaincode"
)

func (s *stub) GetStateByRange(start, end string) (shim.StateQueryIteratorInterface, error) {
	s.ranges = append(s.ranges, rangeRead{start, end, s.snap.versions(start, end)})
	return s.rows("", start, end, -1), nil
}

// GetStateByRangeWithPagination gives no metadata, since the contract keeps its own cursors.
func (s *stub) GetStateByRangeWithPagination(start, end string, size int32, bookmark string) (shim.StateQueryIteratorInterface, *peer.QueryResponseMetadata, error) {
	return s.rows("", cmp.Or(bookmark, start), end, int(size)), nil, s.forbidWrites()
}

// GetPrivateDataByRange finds nothing in a collection that the peer does not hold.
func (s *stub) GetPrivateDataByRange(collection, start, end string) (shim.StateQueryIteratorInterface, error) {
	limit := -1
	if collection != chaincode.Collection(s.peer) {
		limit = 0
	}
	return s.rows(collection, start, end, limit), cmp.Or(s.checkCollection(collection), s.forbidWrites())
}

func (s *stub) forbidWrites() error {
	if len(s.writes)+len(s.policies) > 0 {
		return errReadOnly
	}
	s.readOnly = true
	return nil
}

// versions returns the version of each public key in a range.
func (s *snapshot) versions(start, end string) map[string]uint64 {
	versions, cursor := map[string]uint64{}, s.seek("", start, end)
	for ; cursor.valid(); cursor.next() {
		versions[cursor.name()] = parseRecord(cursor.value).Block
	}
	return versions
}

// rows reads a range no further than the contract asks.
type rows struct {
	stub   *stub
	cursor *rangeCursor
	// left is how many more it may give, or negative for all.
	left int
}

func (s *stub) rows(collection, start, end string, limit int) *rows {
	return &rows{s, s.snap.seek(collection, start, end), limit}
}

func (r *rows) HasNext() bool { return r.left != 0 && r.cursor.valid() }
func (r *rows) Close() error  { return nil }

func (r *rows) Next() (*queryresult.KV, error) {
	if !r.HasNext() {
		return nil, errors.New("the range has no more keys")
	}
	value, err := r.stub.value(parseRecord(r.cursor.value))
	row := &queryresult.KV{Namespace: chaincodeName, Key: r.cursor.name(), Value: value}
	r.cursor.next()
	r.left--
	return row, err
}
