package backup

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"sealbook/internal/durable"
	"sealbook/network/home"
)

// extract writes a backup's files into dir. Every error but a [fs.PathError] is the archive's fault.
func extract(dir string, zip io.Reader) (summary Summary, err error) {
	archive, folders := tar.NewReader(zip), []string{dir}
	seen := map[string]byte{".": tar.TypeDir}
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
		// Write lists each folder before its content, and nothing twice.
		if err != nil || !belongs(name) || isSparse(header) || seen[name] != 0 || seen[path.Dir(name)] != tar.TypeDir {
			return summary, ErrDamaged
		}
		seen[name] = header.Typeflag
		switch target := filepath.Join(dir, local); header.Typeflag {
		case tar.TypeDir:
			folders, err = append(folders, target), os.Mkdir(target, 0o700)
		case tar.TypeReg:
			summary.add(header.Size)
			err = extractFile(target, fs.FileMode(header.Mode)&0o700|0o600, archive)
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
	if seen[home.ConfigFile] != tar.TypeReg {
		return summary, ErrDamaged
	}
	for _, folder := range folders {
		if err := durable.SyncDir(folder); err != nil {
			return summary, err
		}
	}
	return summary, nil
}

// isSparse reports whether a few bytes of the archive may stand for a file of any size.
func isSparse(header *tar.Header) bool {
	for key := range header.PAXRecords {
		if strings.HasPrefix(key, "GNU.sparse.") {
			return true
		}
	}
	return false
}

func extractFile(target string, mode fs.FileMode, content io.Reader) error {
	f, err := os.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(f, content)
	return errors.Join(err, f.Sync(), f.Close())
}
