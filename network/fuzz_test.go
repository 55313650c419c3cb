package network

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readFixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	require.NoError(t, err)
	return data
}

// FuzzReceipt checks that a receipt has one encoding, and that no other than the signed one verifies.
func FuzzReceipt(f *testing.F) {
	// These are stored, since each fuzzing process would sign its own, and since
	// they must verify in every later release.
	signed := readFixture(f, "receipt.bin")
	trust, err := ParseTrust(readFixture(f, "trust.json"))
	require.NoError(f, err)
	f.Add(signed)
	f.Add(signed[:len(signed)-1])
	f.Fuzz(func(t *testing.T, data []byte) {
		r, err := ParseReceipt(data)
		if err != nil {
			require.NotEqual(t, signed, data)
			return
		}
		again, err := r.MarshalBinary()
		require.NoError(t, err)
		require.Equal(t, data, again)
		_, _, err = trust.VerifyReceipt(r, testDocument)
		require.Equal(t, bytes.Equal(signed, data), err == nil, err)
		// A bad signature stops VerifyReceipt early, so the later parsers are tried directly.
		_, _, _ = trust.checkProposal(r, testDocument)
		_, _ = trust.checkResponse(r)
	})
}

func FuzzTrust(f *testing.F) {
	f.Add(readFixture(f, "trust.json"))
	f.Fuzz(func(t *testing.T, data []byte) {
		trust, err := ParseTrust(data)
		if err != nil {
			return
		}
		written, err := trust.MarshalJSON()
		require.NoError(t, err)
		again, err := ParseTrust(written)
		require.NoError(t, err)
		rewritten, err := again.MarshalJSON()
		require.NoError(t, err)
		require.Equal(t, written, rewritten)
	})
}

func TestParseTrust(t *testing.T) {
	file := func(change func(*Trust)) []byte {
		trust := newDraft(t).trust
		change(trust)
		data, err := trust.MarshalJSON()
		require.NoError(t, err)
		return data
	}
	sound := file(func(*Trust) {})
	want, err := ParseTrust(sound)
	require.NoError(t, err)
	// PowerShell's > writes a byte-order mark, and its older versions UTF-16.
	wide := []byte{0xff, 0xfe}
	for _, b := range sound {
		wide = append(wide, b, 0)
	}
	for _, saved := range [][]byte{append([]byte("\uFEFF"), sound...), wide} {
		got, err := ParseTrust(saved)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for reason, data := range map[string][]byte{
		"not a trust file":   []byte(`{"channel":"trade"}`),
		"newer Sealbook":     []byte(`{"sealbookTrust": 3}`),
		"lacks its channel":  file(func(t *Trust) { t.Orgs = nil }),
		"repeated name":      file(func(t *Trust) { t.Orgs[1].Name = "org1" }),
		"missing or damaged": file(func(t *Trust) { t.Orgs[1].Roots[0] = "root" }),
	} {
		_, err := ParseTrust(data)
		assert.ErrorContains(t, err, reason)
	}
}
