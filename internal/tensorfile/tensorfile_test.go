package tensorfile

import (
	"bytes"
	"encoding/binary"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func sample() *File {
	f := &File{Metadata: map[string]string{"version": "1"}}
	Put(f, "weights", []float32{1, 2, 3, 4, 5, 6}, 2, 3)
	Put(f, "codes", []int8{-1, 0, 1})
	Put(f, "keys", []uint64{1 << 60})
	Put(f, "empty", []uint32{})
	return f
}

func TestSavedFileOpensWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.safetensors")
	require.NoError(t, sample().Save(path))
	f, err := Open(path)
	require.NoError(t, err)
	require.Equal(t, "1", f.Metadata["version"])
	require.Equal(t, []string{"codes", "empty", "keys", "weights"}, f.Names())
	weights, err := f.Floats("weights", 2, 3)
	require.NoError(t, err)
	require.Equal(t, []float32{1, 2, 3, 4, 5, 6}, weights)
	keys, err := Get[uint64](f, "keys")
	require.NoError(t, err)
	require.Equal(t, []uint64{1 << 60}, keys)

	_, err = Get[float32](f, "weights", 3, 2)
	require.EqualError(t, err, `tensor "weights" has shape [2 3], not [3 2]`)
	_, err = f.Floats("codes")
	require.EqualError(t, err, `tensor "codes" holds I8, not F32`)
	_, err = f.Floats("bias")
	require.EqualError(t, err, `tensor "bias" is missing`)
}

func TestTensorsShareTheBytes(t *testing.T) {
	var buf bytes.Buffer
	require.NoError(t, sample().Write(&buf))
	f, err := Parse(buf.Bytes())
	require.NoError(t, err)
	codes, err := Get[int8](f, "codes")
	require.NoError(t, err)
	buf.Bytes()[buf.Len()-1] = 9
	require.Equal(t, []int8{-1, 0, 9}, codes)
}

func TestEveryTruncationIsRefused(t *testing.T) {
	var buf bytes.Buffer
	require.NoError(t, sample().Write(&buf))
	for n := range buf.Len() {
		_, err := Parse(buf.Bytes()[:n])
		require.ErrorContains(t, err, "not a whole safetensors file")
	}
}

func TestHalfPrecisionIsWidened(t *testing.T) {
	header := `{"half":{"dtype":"F16","shape":[1],"data_offsets":[0,2]},"brain":{"dtype":"BF16","shape":[1],"data_offsets":[2,4]}}`
	data := append(binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header...)
	f, err := Parse(append(data, 0x00, 0x3e, 0xc0, 0x3f))
	require.NoError(t, err)
	for _, name := range f.Names() {
		values, err := f.Floats(name)
		require.NoError(t, err)
		require.Equal(t, []float32{1.5}, values)
	}
}
