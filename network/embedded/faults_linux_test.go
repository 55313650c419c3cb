package embedded_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/network/home"
)

// A limit on the size of files fails a write part way, as a full disk does.
func TestFullDiskDamagesNothing(t *testing.T) {
	// With small documents the index reaches the limit first, and with large ones the values do.
	for file, records := range map[string]string{"ledger.db": "2", "values.dat": "200"} {
		b := newBench(t)
		cmd, stderr := exec.Command("sh", "-c", `ulimit -f 600; exec "$0" "$1"`, os.Args[0], records), new(strings.Builder)
		cmd.Env, cmd.Stderr = append(os.Environ(), childHome+"="+b.home.Root()), stderr
		printed, _ := cmd.Output()
		for _, want := range []string{"cannot be written", file, syscall.EFBIG.Error()} {
			assert.Contains(t, stderr.String(), want)
		}
		b.requireAcknowledged(strings.Fields(string(printed)))
		b.requireReadable(b.submitted("org1", 1, 1))
	}
}

func TestReadOnlyHomeCanBeRead(t *testing.T) {
	b := newBench(t)
	d := b.submitted("org1", 1, 1)
	chmod := func(dirs, files fs.FileMode) {
		require.NoError(t, filepath.WalkDir(filepath.Dir(b.home.Root()), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return errors.Join(err, os.Chmod(path, files))
			}
			return os.Chmod(path, dirs)
		}))
	}
	chmod(0o555, 0o444)
	defer chmod(0o700, 0o600)
	if os.Geteuid() == 0 {
		// Permissions do not bind root, so this thread uses files as another user.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		if syscall.Setfsuid(65534) != nil || os.Mkdir(b.path("probe"), 0o700) == nil {
			t.Skip("root cannot give up its rights here")
		}
		defer syscall.Setfsuid(0)
	}
	before := b.files()

	h, err := home.Open(b.home.Root())
	require.NoError(t, err)
	id, err := h.Identity("")
	require.NoError(t, err)
	owner, err := h.Connect(t.Context(), id)
	require.NoError(t, err)
	assert.NoError(t, errOf(owner.Receipt(t.Context(), d.ID, 0, 1)))

	_, err = d.Request(t.Context(), owner)
	assert.ErrorIs(t, err, fs.ErrPermission)
	assert.ErrorContains(t, err, "cannot be written")
	assert.Equal(t, before, b.files())
}
