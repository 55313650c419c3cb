// Package seal implements the sealed-file and proof formats of docs/format.md:
// the keys, hashes and ciphertexts of a record, and the trees over them. It
// knows nothing of ledgers or document formats.
package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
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

// info starts the HKDF context of a derivation at p.
func (p place) info(label, keyType string) []byte {
	b := make([]byte, 0, 160)
	b = appendField(b, label)
	b = appendField(b, p.owner)
	b = appendField(b, p.document)
	b = appendNumber(b, p.record)
	return appendField(b, keyType)
}

// expand is HKDF-Expand. Seeds and keys are uniformly random, so the extract
// step is not needed (RFC 5869, section 3.3).
func expand(key, info []byte, length int) []byte {
	out, err := hkdf.Expand(sha256.New, key, string(info), length)
	if err != nil {
		panic(err) // only for a length that this package never asks for
	}
	return out
}

// TypeKey derives the key that opens one type, or the body, of one record.
func TypeKey(seed []byte, owner, documentID string, record int, keyType string) [Size]byte {
	return [Size]byte(expand(seed, place{owner, documentID, record}.info(labelKey, keyType), Size))
}

// A sectionKey is all that follows from the key of one type.
type sectionKey struct {
	place   place
	keyType string
	key     [Size]byte
	info    []byte
	// commitment binds the ciphertext to this key, which AES-GCM alone does not
	// do, and lets a reader find the section without its type being written down.
	commitment [Size]byte
	aesKey     []byte
}

func newSectionKey(p place, keyType string, key [Size]byte) sectionKey {
	info := p.info(labelSection, keyType)
	out := expand(key[:], info, 2*Size)
	return sectionKey{p, keyType, key, info, [Size]byte(out[:Size]), out[Size:]}
}

// salt derives the salt of the entity at a position in the record.
func (k *sectionKey) salt(position int) [Size]byte {
	return [Size]byte(expand(k.key[:], appendNumber(k.place.info(labelSalt, k.keyType), position), Size))
}

// zeroNonce is safe because a key encrypts one message: seeds are never reused.
var zeroNonce [12]byte

const tagSize = 16

func (k *sectionKey) encrypt(dst, plaintext []byte) []byte {
	return k.aead().Seal(dst, zeroNonce[:], plaintext, k.info)
}

func (k *sectionKey) decrypt(ciphertext []byte) ([]byte, error) {
	return k.aead().Open(nil, zeroNonce[:], ciphertext, k.info)
}

func (k *sectionKey) aead() cipher.AEAD {
	block, err := aes.NewCipher(k.aesKey)
	if err != nil {
		panic(err) // the key has 32 bytes
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		panic(err)
	}
	return aead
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
