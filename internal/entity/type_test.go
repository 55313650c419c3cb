package entity

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestValidType(t *testing.T) {
	for _, name := range append(Builtin(), "药物", "LEGISLATION/ACT", "PER.NAM", strings.Repeat("药", 64)) {
		assert.True(t, ValidType(name), name)
	}
	for _, name := range []string{"", Body, "_X", "TWO WORDS", `X"`, "X\n", "\xff", strings.Repeat("X", 65)} {
		assert.False(t, ValidType(name), name)
	}
}
