package corpus

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestReadTexts(t *testing.T) {
	read := func(name, content string) ([]string, error) {
		path := filepath.Join(t.TempDir(), name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return ReadTexts(path)
	}
	for name, content := range map[string]string{
		"notes.txt":  "\ufeffShip it\r\n\r\n\f\n发货\n",
		"mac.txt":    "Ship it\r发货\r",
		"data.jsonl": `{"text":"Ship it"}` + "\n" + `{"text":"发货","entities":[]}`,
		"data.BMES":  "Ship O\nit O\n\n发 O\n货 O\n",
	} {
		texts, err := read(name, content)
		require.NoError(t, err)
		require.Equal(t, []string{"Ship it", "发货"}, texts, name)
	}
	_, err := read("gbk.txt", "fine\n\xb7\xa2\xbb\xf5\n")
	require.ErrorContains(t, err, "gbk.txt:2: the line is not UTF-8")
}
