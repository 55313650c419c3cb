package backup

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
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

// ErrDamaged means that a file is not a whole backup.
var ErrDamaged = errors.New("the backup is cut short or damaged")

// Restore makes a home from a backup, in the folder that [home.Locate] finds
// for dir, which must be empty or absent. Nothing appears there unless the
// whole backup is sound.
func Restore(ctx context.Context, dir string, r io.Reader) (Summary, error) {
	dir, err := home.Locate(dir)
	if err != nil {
		return Summary{}, err
	}
	zip, err := gzip.NewReader(contextReader{ctx, r})
	if err != nil || zip.Comment != formatName {
		return Summary{}, cmp.Or(ctx.Err(), errors.New("not a backup that this version of Sealbook can read; 'sealbook backup' writes one"))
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

func extract(dir string, zip io.Reader) (summary Summary, err error) {
	archive, folders := tar.NewReader(zip), []string{dir}
	for {
		header, err := archive.Next()
		if err == io.EOF {
			break
		}
		if err != nil {
			return summary, err
		}
		name := strings.TrimSuffix(header.Name, "/")
		local, err := filepath.Localize(name)
		if err != nil || !belongs(name) {
			return summary, ErrDamaged
		}
		switch path := filepath.Join(dir, local); header.Typeflag {
		case tar.TypeDir:
			folders, err = append(folders, path), os.Mkdir(path, 0o700)
		case tar.TypeReg:
			summary.add(header.Size)
			err = extractFile(path, fs.FileMode(header.Mode)&0o700|0o600, archive)
		default:
			err = ErrDamaged
		}
		if err != nil {
			return summary, err
		}
	}
	// gzip checks its sum only at the end of the stream.
	if _, err := io.Copy(io.Discard, zip); err != nil {
		return summary, err
	}
	if _, err := os.Stat(filepath.Join(dir, home.ConfigFile)); err != nil {
		return summary, ErrDamaged
	}
	for _, folder := range folders {
		if err := durable.SyncDir(folder); err != nil {
			return summary, err
		}
	}
	return summary, nil
}

func extractFile(path string, mode fs.FileMode, content io.Reader) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Sync(), f.Close())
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
