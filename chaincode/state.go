package chaincode

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hyperledger/fabric-chaincode-go/v2/pkg/statebased"
	"github.com/hyperledger/fabric-chaincode-go/v2/shim"
	"github.com/hyperledger/fabric-protos-go-apiv2/ledger/queryresult"
)

// Every public key belongs to one organisation, and two things keep the others
// off it.
//
// A key-level endorsement policy stops them changing or deleting it. But a key
// that does not exist yet has no such policy, so any majority could create it,
// with any value and any policy. Therefore the owner also countersigns each
// value: the same transaction puts the value's digest under the same key in
// the owner's implicit collection, which only the owner can endorse a write to
// and whose hashes every peer can read. A value without its countersignature
// counts as absent.

// stateVersion starts every public value. It also keeps the value from being
// JSON, which CouchDB would not give back byte for byte.
const stateVersion = 1

const seedsPrefix = "seeds/"

// Collection returns the name of an organisation's implicit collection.
func Collection(org string) string { return "_implicit_org_" + org }

// AnchorKey returns the public key of a batch's anchor.
func AnchorKey(b BatchID) string { return "anchor/" + b.path() }

func hashesKey(b BatchID) string           { return "hashes/" + b.path() }
func tombstonePrefix(b BatchID) string     { return "erased/" + b.path() }
func grantKey(id string) string            { return "grant/" + id }
func policyKey(owner string) string        { return "policy/" + owner }
func pastPolicyKey(o string, v int) string { return fmt.Sprintf("policy/%s/%d", o, v) }
func generationKey(b BatchID) string       { return "generation/" + b.path() }
func seedsKey(b BatchID, number int) string {
	return fmt.Sprintf("%s%s/%d", seedsPrefix, b.path(), number)
}

// put writes a public value that only owner can change afterwards.
func (tx *transaction) put(owner, key string, value []byte) error {
	policy := must(statebased.NewStateEP(nil))
	if err := policy.AddOrgs(statebased.RoleTypePeer, owner); err != nil {
		return err
	}
	if err := tx.stub.PutState(key, value); err != nil {
		return err
	}
	return tx.stub.SetStateValidationParameter(key, must(policy.Policy()))
}

// putOwned writes v as [transaction.put] does, and countersigns it.
func (tx *transaction) putOwned(owner, key string, v any) error {
	value := append([]byte{stateVersion}, mustJSON(v)...)
	if err := tx.put(owner, key, value); err != nil {
		return err
	}
	digest := sha256.Sum256(value)
	return tx.stub.PutPrivateData(Collection(owner), key, digest[:])
}

// getOwned reads what owner wrote under key, or nil.
func getOwned[T any](tx *transaction, owner, key string) (*T, error) {
	value, err := tx.stub.GetState(key)
	if err != nil {
		return nil, err
	}
	return decodeOwned[T](tx, owner, key, value)
}

// decodeOwned decodes the public value of key, or returns nil if owner did not write it.
func decodeOwned[T any](tx *transaction, owner, key string, value []byte) (*T, error) {
	if len(value) == 0 {
		return nil, nil
	}
	countersigned, err := tx.stub.GetPrivateDataHash(Collection(owner), key)
	if err != nil && strings.Contains(err.Error(), "not defined") {
		return nil, nil // Fabric's words for a collection, and so an owner, that the channel lacks.
	}
	if err != nil || len(countersigned) == 0 {
		return nil, err
	}
	digest := sha256.Sum256(value)
	if want := sha256.Sum256(digest[:]); !bytes.Equal(countersigned, want[:]) {
		return nil, refuse(ErrTampered, "the ledger's value for %s is not the one that %s endorsed", key, owner)
	}
	v := new(T)
	if value[0] != stateVersion || json.Unmarshal(value[1:], v) != nil {
		return nil, refuse(ErrTampered, "the ledger's value for %s is malformed, or needs a newer version of the contract", key)
	}
	return v, nil
}

// getPrivate reads from the peer's own collection.
func (tx *transaction) getPrivate(key string) ([]byte, error) {
	value, err := tx.stub.GetPrivateData(Collection(tx.peer.Org), key)
	if err != nil {
		// A peer that did not endorse a write holds its hash before it has fetched the value.
		return nil, refuse(ErrNotFound, "this peer cannot read its private data: %v", err)
	}
	return value, nil
}

// drain reads a range to its end.
func drain(rows shim.StateQueryIteratorInterface) ([]*queryresult.KV, error) {
	defer rows.Close()
	var all []*queryresult.KV
	for rows.HasNext() {
		row, err := rows.Next()
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}
