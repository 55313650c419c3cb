package chaincode

import (
	"bytes"
	"crypto/ecdh"
	"crypto/hpke"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// KeySize is the bytes of the key of one type in one record.
const KeySize = 32

// Keys holds what a grant opens in one batch.
type Keys struct {
	// Types lists the types that are permitted now and that the batch uses.
	Types []string `json:"types"`
	// Withdrawn lists the granted types that the policy no longer permits.
	Withdrawn []string `json:"withdrawn,omitempty"`
	// First is the number of the batch's first record, and Records how many it has.
	First   int `json:"first"`
	Records int `json:"records"`
	// Erased lists, in order, the records that have no keys.
	Erased []int `json:"erased"`

	keys [][KeySize]byte // by record, then by type
}

// Record returns a record's key for each of Types, or nil if the record is
// erased or outside the batch.
func (k *Keys) Record(number int) [][KeySize]byte {
	erasedBefore, erased := slices.BinarySearch(k.Erased, number)
	if erased || number < k.First || number-k.First >= k.Records {
		return nil
	}
	start := (number - k.First - erasedBefore) * len(k.Types)
	return k.keys[start : start+len(k.Types) : start+len(k.Types)]
}

// A ReaderKey is the one-time HPKE key to which a grant's keys are encrypted.
// It lives in the reader's memory and nowhere else.
type ReaderKey struct {
	private hpke.PrivateKey
}

// NewReaderKey makes a key for one request.
func NewReaderKey() (*ReaderKey, error) {
	private, err := hpke.DHKEM(ecdh.X25519()).GenerateKey()
	if err != nil {
		return nil, err
	}
	return &ReaderKey{private}, nil
}

// Public returns the key's public half, for [Request].
func (r *ReaderKey) Public() []byte { return r.private.PublicKey().Bytes() }

// Open decrypts the answer of Release for a grant and the batch at index.
func (r *ReaderKey) Open(grant *Grant, index int, sealed []byte) (*Keys, error) {
	plain, err := hpke.Open(r.private, hpke.HKDFSHA256(), hpke.AES256GCM(), releaseInfo(grant, index), sealed)
	if err != nil {
		return nil, errors.New("the released keys were not encrypted to this reader's key for this grant and batch")
	}
	return parseKeys(plain)
}

func parsePublicKey(public []byte) (hpke.PublicKey, error) {
	key, err := hpke.DHKEM(ecdh.X25519()).NewPublicKey(public)
	if err != nil {
		return nil, refuse(ErrInvalid, "a request's public key is 32 bytes of X25519")
	}
	return key, nil
}

func releaseInfo(grant *Grant, index int) []byte {
	return fmt.Appendf(nil, "sealbook release v1 %s %d", grant.ID, index)
}

func (k *Keys) seal(grant *Grant, index int) ([]byte, error) {
	public, err := parsePublicKey(grant.PublicKey)
	if err != nil {
		return nil, err
	}
	return hpke.Seal(public, hpke.HKDFSHA256(), hpke.AES256GCM(), releaseInfo(grant, index), k.marshal())
}

// marshal gives one line of JSON and then the packed keys.
func (k *Keys) marshal() []byte {
	out := slices.Grow(append(mustJSON(k), '\n'), len(k.keys)*KeySize)
	for _, key := range k.keys {
		out = append(out, key[:]...)
	}
	return out
}

func parseKeys(data []byte) (*Keys, error) {
	header, packed, _ := bytes.Cut(data, []byte{'\n'})
	k := new(Keys)
	if json.Unmarshal(header, k) != nil || !k.fits(len(packed)) {
		return nil, errors.New("the released keys are malformed")
	}
	k.keys = make([][KeySize]byte, len(packed)/KeySize)
	for i := range k.keys {
		k.keys[i] = [KeySize]byte(packed[i*KeySize:])
	}
	return k, nil
}

// fits reports whether the header is consistent, and describes so many bytes of keys.
func (k *Keys) fits(packed int) bool {
	if k.First < 0 || int64(k.First) > maxRecordNumber || k.Records < 1 || k.Records > MaxBatchRecords {
		return false
	}
	previous := k.First - 1
	for _, record := range k.Erased {
		if record <= previous || record >= k.First+k.Records {
			return false
		}
		previous = record
	}
	return packed == (k.Records-len(k.Erased))*len(k.Types)*KeySize
}
