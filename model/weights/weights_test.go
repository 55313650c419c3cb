package weights

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/model/ner"
)

func TestFileIsWholeAndWithinItsLimit(t *testing.T) {
	_, err := ner.Load(".")
	require.NoError(t, err)
	assert.LessOrEqual(t, len(file), 30_000_000)
	assert.Regexp(t, `^[0-9a-f]{8}$`, ID())
}

func TestTypes(t *testing.T) {
	network, err := Network()
	require.NoError(t, err)
	assert.Equal(t, []string{"ADDRESS", "DATE_TIME", "LOCATION", "MONEY", "ORGANIZATION", "PERSON", "QUANTITY"}, network.Types())
}
