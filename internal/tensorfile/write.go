package tensorfile

import (
	"fmt"
	"io"

	"github.com/nlpodyssey/safetensors"

	"sealbook/internal/durable"
)

// Put adds a tensor that shares the memory of data. Without a shape it is a vector.
func Put[T Element](f *File, name string, data []T, shape ...int) {
	if len(shape) == 0 {
		shape = []int{len(data)}
	}
	t, size := tensor{dtype: dtypeOf[T](), data: reinterpret[uint8](data)}, 1
	for _, n := range shape {
		t.shape, size = append(t.shape, uint64(n)), size*n
	}
	if size != len(data) {
		panic(fmt.Sprintf("tensorfile: %q has %d elements and shape %v", name, len(data), shape))
	}
	if f.tensors == nil {
		f.tensors = map[string]tensor{}
	}
	f.tensors[name] = t
}

// Write writes the file to w. Equal contents give equal bytes.
func (f *File) Write(w io.Writer) error {
	return safetensors.SerializeToWriter(f.tensors, f.Metadata, w)
}

// Save replaces the file at path in one step, so that a crash leaves the old
// one whole. Only the user may read it: weights can reveal their training text.
func (f *File) Save(path string) error {
	return durable.ReplaceFile(path, f.Write)
}
