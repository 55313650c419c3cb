package pdftext

import "github.com/tetratelabs/wazero/experimental"

// usualMemoryBytes is more than PDFium needs for nearly any file.
const usualMemoryBytes = 48 << 20

// memory is PDFium's heap. Past the usual size it takes its whole allowance at
// once: growing by steps would leave several times the limit as garbage.
type memory struct{ bytes []byte }

func newMemory(_, _ uint64) experimental.LinearMemory { return &memory{} }

func (m *memory) Reallocate(size uint64) []byte {
	if size > uint64(cap(m.bytes)) {
		capacity := uint64(usualMemoryBytes)
		if size > capacity {
			capacity = maxMemoryBytes
		}
		m.bytes = append(make([]byte, 0, capacity), m.bytes...)
	}
	m.bytes = m.bytes[:size]
	return m.bytes
}

func (m *memory) Free() { m.bytes = nil }
