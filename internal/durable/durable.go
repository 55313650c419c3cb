// Package durable writes private files and folders so that a crash leaves
// either the old content or the new, never a part.
package durable

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// TempPrefix starts the name of everything that is still being written.
const TempPrefix = ".tmp-"

// WriteFile replaces the file at path, making its folder if need be.
func WriteFile(path string, data []byte) error {
	return ReplaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReplaceFile is [WriteFile] of what write gives.
func ReplaceFile(path string, write func(io.Writer) error) error {
	return writeAside(path, os.Rename, write)
}

// CreateFile has write fill a new file. If path is taken, the error is [fs.ErrExist].
func CreateFile(path string, write func(io.Writer) error) error {
	if err := requireFree(path); err != nil {
		return err
	}
	return writeAside(path, func(aside, path string) error {
		// A link never replaces a file, but some file systems have none.
		if os.Link(aside, path) == nil {
			return nil
		}
		if err := requireFree(path); err != nil {
			return err
		}
		return os.Rename(aside, path)
	}, write)
}

func requireFree(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return &fs.PathError{Op: "create", Path: path, Err: fs.ErrExist}
	}
	return nil
}

func writeAside(path string, publish func(aside, path string) error, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := mkdirAll(dir); err != nil {
		return err
	}
	f, err := os.CreateTemp(dir, TempPrefix)
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	if err := cmp.Or(write(f), f.Sync(), f.Close()); err != nil {
		return err
	}
	if err := publish(f.Name(), path); err != nil {
		return err
	}
	return SyncDir(dir)
}

// CreateDir has fill build a folder aside and then gives it its name. If
// another process got there first, its folder stands and the error is
// [fs.ErrExist].
func CreateDir(path string, fill func(dir string) error) error {
	parent := filepath.Dir(path)
	if err := mkdirAll(parent); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, TempPrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := fill(dir); err != nil {
		return err
	}
	if err := SyncDir(dir); err != nil {
		return err
	}
	if err := os.Rename(dir, path); err != nil {
		return cmp.Or(requireFree(path), err)
	}
	return SyncDir(parent)
}

// SyncDir makes the names in a folder durable.
func SyncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // NTFS journals names, and a folder cannot be flushed.
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// mkdirAll is [os.MkdirAll] that also makes each new name durable.
func mkdirAll(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := mkdirAll(parent); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return SyncDir(parent)
}
