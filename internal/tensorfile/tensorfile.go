// Package tensorfile reads and writes safetensors files as typed slices that
// share the file's bytes, so that embedded or mapped weights are never copied.
// Like the format, the supported processors are little-endian.
package tensorfile

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"unsafe"

	"github.com/nlpodyssey/safetensors"
	"github.com/x448/float16"
)

// Element is a type that a tensor may hold.
type Element interface {
	float32 | float64 | int8 | uint8 | uint16 | int32 | uint32 | int64 | uint64
}

// A File is a set of named tensors with text metadata. The zero value is an
// empty file, ready for Put.
type File struct {
	Metadata map[string]string
	tensors  map[string]tensor
}

// Parse reads the header of data. The tensors stay in data, and are read-only
// if it is.
func Parse(data []byte) (*File, error) {
	size, header, err := safetensors.ReadMetadata(data)
	if err != nil {
		return nil, fmt.Errorf("not a whole safetensors file: %w", err)
	}
	body := data[8+size:]
	f := &File{Metadata: header.Metadata(), tensors: map[string]tensor{}}
	for name, info := range header.Tensors() {
		start, end := info.DataOffsets[0], info.DataOffsets[1]
		if end > uint64(len(body)) {
			return nil, fmt.Errorf("not a whole safetensors file: tensor %q ends after it", name)
		}
		f.tensors[name] = tensor{info.DType, info.Shape, body[start:end:end]}
	}
	return f, nil
}

// Open reads the file at path into memory, where its tensors may be changed.
func Open(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// Names lists the tensors in order.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.tensors)) }

// Shape returns the dimensions of a tensor, and whether the file has it.
func (f *File) Shape(name string) ([]int, bool) {
	t, ok := f.tensors[name]
	shape := make([]int, len(t.shape))
	for i, n := range t.shape {
		shape[i] = int(n)
	}
	return shape, ok
}

// Get returns a tensor's elements in place. If a shape is given, the tensor
// must have it.
func Get[T Element](f *File, name string, shape ...int) ([]T, error) {
	t, err := f.find(name, shape)
	if err != nil {
		return nil, err
	}
	if want := dtypeOf[T](); t.dtype != want {
		return nil, fmt.Errorf("tensor %q holds %s, not %s", name, t.dtype, want)
	}
	return reinterpret[T](t.data), nil
}

// Floats is Get for float32, but also widens a tensor of half precision, as
// published checkpoints often hold, into a copy.
func (f *File) Floats(name string, shape ...int) ([]float32, error) {
	t, err := f.find(name, shape)
	if err != nil {
		return nil, err
	}
	var widen func(uint16) float32
	switch t.dtype {
	case safetensors.F16:
		widen = func(bits uint16) float32 { return float16.Frombits(bits).Float32() }
	case safetensors.BF16:
		widen = func(bits uint16) float32 { return math.Float32frombits(uint32(bits) << 16) }
	default:
		return Get[float32](f, name)
	}
	halves := reinterpret[uint16](t.data)
	values := make([]float32, len(halves))
	for i, bits := range halves {
		values[i] = widen(bits)
	}
	return values, nil
}

func (f *File) find(name string, want []int) (tensor, error) {
	shape, ok := f.Shape(name)
	if !ok {
		return tensor{}, fmt.Errorf("tensor %q is missing", name)
	}
	if len(want) > 0 && !slices.Equal(shape, want) {
		return tensor{}, fmt.Errorf("tensor %q has shape %v, not %v", name, shape, want)
	}
	return f.tensors[name], nil
}

// A tensor is a safetensors.View. The library's own refuses scalars.
type tensor struct {
	dtype safetensors.DType
	shape []uint64
	data  []byte
}

func (t tensor) DType() safetensors.DType { return t.dtype }
func (t tensor) Shape() []uint64          { return t.shape }
func (t tensor) Data() []byte             { return t.data }
func (t tensor) DataLen() uint64          { return uint64(len(t.data)) }

func dtypeOf[T Element]() safetensors.DType {
	switch any(T(0)).(type) {
	case float32:
		return safetensors.F32
	case float64:
		return safetensors.F64
	case int8:
		return safetensors.I8
	case uint8:
		return safetensors.U8
	case uint16:
		return safetensors.U16
	case int32:
		return safetensors.I32
	case uint32:
		return safetensors.U32
	case int64:
		return safetensors.I64
	default:
		return safetensors.U64
	}
}

// reinterpret views the memory of s as another type, at any alignment, which
// amd64 and arm64 allow.
func reinterpret[To, From Element](s []From) []To {
	n := len(s) * int(unsafe.Sizeof(From(0))) / int(unsafe.Sizeof(To(0)))
	if n == 0 {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(&s[0])), n)
}
