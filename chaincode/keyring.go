package chaincode

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

const (
	keyringVersion = 1
	wrapVersion    = 1
	wrapKeySize    = 32
	keyIDSize      = 8
	wrapHeaderSize = 1 + keyIDSize + sha256.Size
)

// A Keyring holds an organisation's wrapping keys. The newest wraps, and the
// older ones stay to unwrap what they wrapped. A Keyring never changes.
type Keyring struct {
	keys []wrappingKey // oldest first
}

type wrappingKey []byte

type keyringFile struct {
	Version int           `json:"version"`
	Keys    []wrappingKey `json:"keys"`
}

// NewKeyring returns a keyring with one random key.
func NewKeyring() *Keyring { return new(Keyring).Rotate() }

// Rotate returns a keyring with the keys of k and a new one that wraps from now on.
func (k *Keyring) Rotate() *Keyring {
	key := make(wrappingKey, wrapKeySize)
	rand.Read(key)
	return &Keyring{append(slices.Clone(k.keys), key)}
}

// Merge returns a keyring with the keys of other that k lacks and then those
// of k, whose newest key still wraps.
func (k *Keyring) Merge(other *Keyring) *Keyring {
	missing := slices.DeleteFunc(slices.Clone(other.keys), func(key wrappingKey) bool { return k.find(key.id()) != nil })
	return &Keyring{append(missing, k.keys...)}
}

// IDs names the keys, oldest first. An id is no secret.
func (k *Keyring) IDs() []string {
	ids := make([]string, len(k.keys))
	for i, key := range k.keys {
		ids[i] = hex.EncodeToString(key.id())
	}
	return ids
}

// String keeps the keys out of anything that prints a Keyring.
func (k *Keyring) String() string { return "keyring " + strings.Join(k.IDs(), " ") }

// Marshal returns the keyring's file, which is secret.
func (k *Keyring) Marshal() []byte {
	return append(mustJSON(keyringFile{keyringVersion, k.keys}), '\n')
}

// ParseKeyring reads what [Keyring.Marshal] wrote.
func ParseKeyring(data []byte) (*Keyring, error) {
	var file keyringFile
	err := json.Unmarshal(data, &file)
	if err == nil && file.Version > keyringVersion {
		return nil, refuse(ErrWrappingKey, "the wrapping key file has version %d and needs a newer Sealbook", file.Version)
	}
	wrongSize := func(key wrappingKey) bool { return len(key) != wrapKeySize }
	if err != nil || file.Version != keyringVersion || len(file.Keys) == 0 || slices.ContainsFunc(file.Keys, wrongSize) {
		return nil, refuse(ErrWrappingKey, "the wrapping key file is damaged; restore it from a backup")
	}
	return &Keyring{file.Keys}, nil
}

// LoadKeyring reads a keyring's file.
func LoadKeyring(path string) (*Keyring, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, refuse(ErrWrappingKey, "the wrapping key file %s is missing; restore it from a backup", path)
	}
	if err != nil {
		return nil, err
	}
	keyring, err := ParseKeyring(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return keyring, nil
}

// Wrap encrypts a batch's seeds so that they unwrap for that batch alone.
//
// Two peers of the owner must write the same bytes when they rewrite a deposit,
// so nothing here is random: as in SIV, a MAC of the batch and the seeds takes
// the place of a nonce, and selects a key that seals only this message.
func (k *Keyring) Wrap(batch BatchID, seeds Seeds) ([]byte, error) {
	if err := errors.Join(batch.validate(), seeds.validate()); err != nil {
		return nil, err
	}
	key := k.keys[len(k.keys)-1]
	plain := seeds.marshal()
	mac := hmac.New(sha256.New, key.derive("salt", nil))
	mac.Write([]byte(batch.path() + "\x00"))
	mac.Write(plain)
	header := slices.Concat([]byte{wrapVersion}, key.id(), mac.Sum(nil))
	aead := key.aead(header)
	return aead.Seal(header, make([]byte, aead.NonceSize()), plain, []byte(batch.path())), nil
}

// Unwrap reverses [Keyring.Wrap].
func (k *Keyring) Unwrap(batch BatchID, wrapped []byte) (Seeds, error) {
	if len(wrapped) < wrapHeaderSize || wrapped[0] != wrapVersion {
		return Seeds{}, refuse(ErrInvalid, "the seeds of %s are not wrapped in a form that this version knows", batch)
	}
	header, id := wrapped[:wrapHeaderSize], wrapped[1:1+keyIDSize]
	key := k.find(id)
	if key == nil {
		return Seeds{}, refuse(ErrWrappingKey,
			"%s needs the wrapping key %x, which the keyring of %s lacks; restore or copy the key file that has it",
			batch, id, batch.Document.Owner)
	}
	aead := key.aead(header)
	plain, err := aead.Open(nil, make([]byte, aead.NonceSize()), wrapped[wrapHeaderSize:], []byte(batch.path()))
	if err != nil {
		return Seeds{}, refuse(ErrInvalid, "the wrapped seeds are damaged or do not belong to %s", batch)
	}
	return parseSeeds(plain)
}

func (k *Keyring) find(id []byte) wrappingKey {
	for _, key := range slices.Backward(k.keys) {
		if bytes.Equal(key.id(), id) {
			return key
		}
	}
	return nil
}

func (w wrappingKey) id() []byte { return w.derive("id", nil)[:keyIDSize] }

func (w wrappingKey) derive(use string, context []byte) []byte {
	return must(hkdf.Expand(sha256.New, w, "sealbook wrap v1 "+use+"\x00"+string(context), wrapKeySize))
}

func (w wrappingKey) aead(header []byte) cipher.AEAD {
	return must(cipher.NewGCM(must(aes.NewCipher(w.derive("key", header)))))
}

// marshal gives the types, each followed by a space, a zero byte, and the seeds.
func (s Seeds) marshal() []byte {
	var out []byte
	for _, name := range s.Types {
		out = append(append(out, name...), ' ')
	}
	return append(append(out, 0), s.Seeds...)
}

func parseSeeds(data []byte) (Seeds, error) {
	types, seeds, _ := bytes.Cut(data, []byte{0})
	s := Seeds{Types: strings.Fields(string(types)), Seeds: seeds}
	return s, s.validate()
}

// must unwraps a call that fails only on arguments that this package never gives it.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func mustJSON(v any) []byte { return must(json.Marshal(v)) }
