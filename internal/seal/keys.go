// Package seal implements the sealed-file and proof formats of docs/format.md:
// the keys, hashes and ciphertexts of a record, and the trees over them. It
// knows nothing of ledgers or document formats.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
)

// Size is the length of a seed, a key, a salt and a hash.
const Size = 32

// Every derivation and hash starts with a label of its own, which carries the
// format's version.
const (
	labelKey      = "sealbook/1 key"
	labelSection  = "sealbook/1 section"
	labelSalt     = "sealbook/1 salt"
	labelEntity   = "sealbook/1 entity"
	labelLeaf     = "sealbook/1 leaf"
	labelShare    = "sealbook/1 share"
	labelOriginal = "sealbook/1 original"
)

// A place is the identity of one record, which every key is bound to.
type place struct {
	owner, document string
	record          int
}

// appendInfo writes the HKDF context of a derivation at p.
func (p place) appendInfo(b []byte, label, keyType string) []byte {
	b = appendField(b, label)
	b = appendField(b, p.owner)
	b = appendField(b, p.document)
	b = appendNumber(b, p.record)
	return appendField(b, keyType)
}

// An expander is HKDF-Expand (RFC 5869, section 2.3) under one key. crypto/hkdf
// and crypto/hmac give the same bytes but allocate for every key, which would
// be a third of the cost of sealing. Seeds and keys are uniformly random, so
// the extract step is not needed (section 3.3).
type expander [Size]byte

func newExpander(key []byte) expander { return expander(key) }

// infoSize is room on the stack for the input of a block, unless names are long.
const infoSize = 192

// block returns T(n), given T(n-1) followed by the info. It is HMAC-SHA-256 (RFC 2104).
func (e *expander) block(input []byte, n byte) [Size]byte {
	const innerPad, outerPad = 0x36, 0x5c
	b := make([]byte, 0, sha256.BlockSize+infoSize)
	inner := sha256.Sum256(append(append(e.appendPadded(b, innerPad), input...), n))
	return sha256.Sum256(append(e.appendPadded(b, outerPad), inner[:]...))
}

// appendPadded appends the key, filled with zeros to a block and XORed with pad.
func (e *expander) appendPadded(b []byte, pad byte) []byte {
	mask := uint64(pad) * 0x0101010101010101
	for i := 0; i < Size; i += 8 {
		b = binary.LittleEndian.AppendUint64(b, binary.LittleEndian.Uint64(e[i:])^mask)
	}
	for i := Size; i < sha256.BlockSize; i += 8 {
		b = binary.LittleEndian.AppendUint64(b, mask)
	}
	return b
}

// typeKey derives, from a record's seed, the key of one type.
func (e *expander) typeKey(p place, keyType string) [Size]byte {
	return e.block(p.appendInfo(make([]byte, 0, infoSize), labelKey, keyType), 1)
}

// TypeKey derives the key that opens one type, or the body, of one record.
func TypeKey(seed []byte, owner, documentID string, record int, keyType string) [Size]byte {
	e := newExpander(seed)
	return e.typeKey(place{owner, documentID, record}, keyType)
}

// AppendTypeKeys appends the [TypeKey] of each of the types.
func AppendTypeKeys(keys [][Size]byte, seed []byte, owner, documentID string, record int, types []string) [][Size]byte {
	e := newExpander(seed)
	for _, keyType := range types {
		keys = append(keys, e.typeKey(place{owner, documentID, record}, keyType))
	}
	return keys
}

// A sectionKey is all that follows from the key of one type.
type sectionKey struct {
	expander
	place   place
	keyType string
	key     [Size]byte
	// commitment binds the ciphertext to this key, which AES-GCM alone does not
	// do, and lets a reader find the section without its type being written down.
	commitment [Size]byte
}

func newSectionKey(p place, keyType string, key [Size]byte) sectionKey {
	k := sectionKey{expander: newExpander(key[:]), place: p, keyType: keyType, key: key}
	k.commitment = k.block(p.appendInfo(make([]byte, 0, infoSize), labelSection, keyType), 1)
	return k
}

// salt derives the salt of the entity at a position in the record.
func (k *sectionKey) salt(position int) [Size]byte {
	return k.block(appendNumber(k.place.appendInfo(make([]byte, 0, infoSize), labelSalt, k.keyType), position), 1)
}

// zeroNonce is safe because a key encrypts one message: seeds are never reused.
var zeroNonce [12]byte

const tagSize = 16

func (k *sectionKey) encrypt(dst, plaintext []byte) []byte {
	aead, info := k.aead()
	return aead.Seal(dst, zeroNonce[:], plaintext, info)
}

func (k *sectionKey) decrypt(ciphertext []byte) ([]byte, error) {
	aead, info := k.aead()
	return aead.Open(nil, zeroNonce[:], ciphertext, info)
}

// aead returns the section's cipher, and its additional data.
func (k *sectionKey) aead() (cipher.AEAD, []byte) {
	input := k.place.appendInfo(append(make([]byte, 0, 128), k.commitment[:]...), labelSection, k.keyType)
	aesKey := k.block(input, 2)
	block, err := aes.NewCipher(aesKey[:])
	if err != nil {
		panic(err) // the key has 32 bytes
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		panic(err)
	}
	return aead, input[Size:]
}

// EntityHash is the hash that the ledger holds for an entity.
func EntityHash(salt [Size]byte, entityType, path string, position int, value string) [Size]byte {
	b := make([]byte, 0, 256)
	b = appendField(b, labelEntity)
	b = appendField(b, salt[:])
	b = appendField(b, entityType)
	b = appendField(b, path)
	b = appendNumber(b, position)
	return sha256.Sum256(appendField(b, value))
}
