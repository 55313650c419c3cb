package pcm

import (
	"fmt"
	"math"
	"sync"
)

// A memory holds sequences' states after the frozen layers, in bfloat16: half
// the room, for less error than int8 layers have anyway. A nil one holds nothing.
type memory struct {
	mu     sync.RWMutex
	room   int
	states map[string][]uint16
}

func (m *memory) recall(s sequence, state []float32) bool {
	if m == nil {
		return false
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	kept, ok := m.states[fmt.Sprint(s)]
	widen(state, kept)
	return ok
}

// keep also rounds the state itself, so that no result depends on what is remembered.
func (m *memory) keep(s sequence, state []float32) {
	if m == nil {
		return
	}
	rounded := make([]uint16, len(state))
	for i, x := range state {
		rounded[i] = uint16((math.Float32bits(x) + 1<<15) >> 16)
	}
	widen(state, rounded)

	m.mu.Lock()
	defer m.mu.Unlock()
	if size := 2 * len(rounded); size <= m.room {
		m.room -= size
		m.states[fmt.Sprint(s)] = rounded
	}
}

func widen(dst []float32, src []uint16) {
	for i, x := range src {
		dst[i] = math.Float32frombits(uint32(x) << 16)
	}
}
