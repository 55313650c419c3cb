package seal

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestVectors follows the specification with none of the package's helpers,
// and checks both the package and the published vectors against the result.
func TestVectors(t *testing.T) {
	count := func(n int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(n)) }
	number := func(n int) []byte { return binary.BigEndian.AppendUint64(nil, uint64(n)) }
	field := func(s string) []byte { return append(count(len(s)), s...) }
	hash := func(parts ...[]byte) []byte {
		sum := sha256.Sum256(slices.Concat(parts...))
		return sum[:]
	}
	expand := func(key []byte, length int, info ...[]byte) []byte {
		out, err := hkdf.Expand(sha256.New, key, string(slices.Concat(info...)), length)
		require.NoError(t, err)
		return out
	}
	info := func(label, keyType string) []byte {
		return slices.Concat(field("sealbook/1 "+label), field("org1"), field(testHeader.Document), number(1), field(keyType))
	}
	seed := slices.Repeat([]byte{0x42}, 32)
	section := func(keyType string, plaintext ...[]byte) (key, encoded []byte) {
		key = expand(seed, 32, info("key", keyType))
		derived := expand(key, 64, info("section", keyType))
		block, err := aes.NewCipher(derived[32:])
		require.NoError(t, err)
		gcm, err := cipher.NewGCM(block)
		require.NoError(t, err)
		padded := make([]byte, 128)
		copy(padded, slices.Concat(plaintext...))
		return key, append(derived[:32], field(string(gcm.Seal(nil, make([]byte, 12), padded, info("section", keyType))))...)
	}

	bodyKey, body := section("BODY", field("Pay "), field("[MONEY]"), field(".\n"))
	moneyKey, money := section("MONEY", count(1), count(0), field("cell"), field("EUR 12.50"), field(""))
	salt := expand(moneyKey, 32, info("salt", "MONEY"), number(0))
	entityHash := hash(field("sealbook/1 entity"), field(string(salt)), field("MONEY"), field("cell"), number(0), field("EUR 12.50"))
	sorted := [][]byte{body, money}
	slices.SortFunc(sorted, slices.Compare)
	sections := hash(count(2), sorted[0], sorted[1])
	header := hash(field("org1"), field(testHeader.Document), field("csv"), field("utf-8"), field("test"), count(0), []byte{0})
	root := hash([]byte{0}, field("sealbook/1 leaf"), header, number(1), field(string(entityHash)), sections)

	b := testHeader.Seal(1, seed, []Content{content("Pay ", "MONEY", "EUR 12.50", ".\n")})
	assert.Equal(t, entityHash, b.Hashes())
	assert.Equal(t, root, b.Tree.Root())

	specification, err := os.ReadFile("../../docs/format.md")
	require.NoError(t, err)
	for name, value := range map[string][]byte{
		"key of `BODY`": bodyKey, "key of `MONEY`": moneyKey, "commitment of `MONEY`": money[:32], "salt": salt,
		"entity hash": entityHash, "header digest": header, "sections digest": sections, "leaf hash and root": root,
	} {
		row := "| " + name + " | `" + hex.EncodeToString(value) + "` |"
		assert.True(t, slices.Contains(strings.Split(string(specification), "\n"), row), "the specification lacks\n%s", row)
	}
}

func TestTheExpanderIsTheStandardLibrarysHKDF(t *testing.T) {
	for size := range 2 * infoSize {
		key, info := seeded(byte(size), 1), seeded(byte(size+1), 16)[:size]
		want, err := hkdf.Expand(sha256.New, key, string(info), 2*Size)
		require.NoError(t, err)
		e := newExpander(key)
		first := e.block(info, 1)
		second := e.block(slices.Concat(first[:], info), 2)
		require.Equal(t, want, slices.Concat(first[:], second[:]), "info of %d bytes", size)
	}
}
