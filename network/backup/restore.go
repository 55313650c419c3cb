package backup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sealbook/internal/durable"
	"sealbook/network/home"
)

// RestoreOptions hold what some restores need besides the backup.
type RestoreOptions struct {
	// Passphrase opens a backup that went through [Encrypt].
	Passphrase string
	// ErasuresFrom is a later state of the home that was backed up. If it is
	// empty, that home is looked for where it was, and need not be there.
	ErasuresFrom string
}

// Restore is [RestoreWith] without options.
func Restore(ctx context.Context, dir string, r io.Reader) (Summary, error) {
	return RestoreWith(ctx, dir, r, RestoreOptions{})
}

// RestoreWith makes a home from a backup, in the folder that [home.Locate] finds
// for dir, which must be empty or absent. Nothing appears there unless the whole
// backup is sound, and has lost what the embedded ledger has erased since.
func RestoreWith(ctx context.Context, dir string, r io.Reader, options RestoreOptions) (Summary, error) {
	dir, err := home.Locate(dir)
	if err != nil {
		return Summary{}, err
	}
	zip, err := unpack(contextReader{ctx, r}, options.Passphrase)
	if err != nil {
		return Summary{}, cmp.Or(ctx.Err(), err)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Summary{}, err
	}
	if err := requireEmpty(dir); err != nil {
		return Summary{}, err
	}
	// Inside dir, since that may be a mount point, which nothing can be renamed over.
	staging, err := os.MkdirTemp(dir, durable.TempPrefix)
	if err != nil {
		return Summary{}, err
	}
	defer os.RemoveAll(staging)
	summary, err := extract(staging, zip)
	if err != nil {
		if !errors.As(err, new(*fs.PathError)) && ctx.Err() == nil {
			err = ErrDamaged
		}
		return Summary{}, err
	}
	if from := cmp.Or(options.ErasuresFrom, originOf(zip.Header)); from != "" {
		erasures, err := readErasures(ctx, from)
		if err == nil {
			summary.ErasuresFrom = from
			summary.Erased, err = repeatErasures(ctx, staging, erasures)
		} else if options.ErasuresFrom == "" {
			err = ctx.Err() // A home that is lost or damaged is the usual reason to restore.
		}
		if err != nil {
			return Summary{}, fmt.Errorf("cannot repeat the erasures of %s: %w", from, err)
		}
	}
	return summary, publish(staging, dir)
}

func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	inUse := func(e fs.DirEntry) bool {
		return !strings.HasPrefix(e.Name(), durable.TempPrefix) && e.Name() != "lost+found"
	}
	if slices.ContainsFunc(entries, inUse) {
		return fmt.Errorf("%s is not empty, and a restore overwrites nothing; move it away or name another folder with --home", dir)
	}
	return err
}

// publish moves the ledgers' folders into place, and last the file that makes them a home.
func publish(staging, dir string) error {
	if err := requireEmpty(dir); err != nil {
		return err
	}
	for _, name := range []string{string(home.Embedded), string(home.Local), string(home.Remote), home.ConfigFile} {
		if err := os.Rename(filepath.Join(staging, name), filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return durable.SyncDir(dir)
}
