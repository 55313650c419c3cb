// Package backup copies a home, while it is in use, into one archive, and
// restores that archive elsewhere.
//
// The archive is a gzipped tar of the home's files. It holds every private key
// and wrapping key of the home, and [Encrypt] puts it under a passphrase.
package backup

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"sealbook/internal/durable"
	"sealbook/network/home"
	"sealbook/network/localnet"
)

// journalDir holds submissions that have not been acknowledged. Their files
// change together while a submitter runs, and name paths of this machine.
const journalDir = "journal"

const localNetworkDir = string(home.Local) + "/network/"

// A Summary says how much of a home was copied.
type Summary struct {
	Files int   `json:"files"`
	Bytes int64 `json:"bytes"`
	// ErasuresFrom is the home whose erasures a restore has repeated, if it had
	// one, and Erased counts the records that the backup had not lost yet.
	ErasuresFrom string `json:"erasuresFrom,omitempty"`
	Erased       int    `json:"erased,omitempty"`
}

func (s *Summary) add(size int64) { s.Files, s.Bytes = s.Files+1, s.Bytes+size }

// Write writes a backup that holds all that had been acknowledged when it
// began. Other processes may go on using the home; their commits wait for it.
func Write(ctx context.Context, h *home.Home, w io.Writer) (Summary, error) {
	processes, err := localnet.Of(h).Processes()
	if err != nil {
		return Summary{}, err
	}
	if slices.ContainsFunc(processes, func(p localnet.Process) bool { return p.PID != 0 }) {
		return Summary{}, errors.New("the files of a running Fabric network cannot be copied consistently; run 'sealbook network down' first")
	}
	zip, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
	zip.Header = newHeader(h.Root())
	archive := archiver{ctx: ctx, files: os.DirFS(h.Root()), tar: tar.NewWriter(zip)}
	err = h.Freeze(ctx, func() error { return fs.WalkDir(archive.files, ".", archive.visit) })
	if err != nil {
		return Summary{}, err
	}
	return archive.summary, errors.Join(archive.tar.Close(), zip.Close())
}

// belongs reports whether a path within a home goes into its backup.
func belongs(name string) bool {
	top, rest, _ := strings.Cut(name, "/")
	ledger := slices.Contains([]home.Ledger{home.Embedded, home.Local, home.Remote}, home.Ledger(top))
	return name == home.ConfigFile || ledger && rest != journalDir && !strings.HasPrefix(path.Base(name), durable.TempPrefix)
}

type archiver struct {
	ctx     context.Context
	files   fs.FS
	tar     *tar.Writer
	summary Summary
}

func (a *archiver) visit(name string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil || name == ".":
		return err
	case !belongs(name) && entry.IsDir():
		return fs.SkipDir
	case !belongs(name):
		return nil
	case entry.IsDir():
		return a.tar.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: name + "/", Mode: 0o700})
	}
	// A link may stand for a key or a store that is kept on another disk. Those
	// of the local network lead to this program, and are made anew when it starts.
	info, err := fs.Stat(a.files, name)
	switch {
	case entry.Type() == fs.ModeSymlink && strings.HasPrefix(name, localNetworkDir):
		return nil
	case err != nil:
		return err
	case info.IsDir():
		return fs.WalkDir(a.files, name, a.visit)
	case !info.Mode().IsRegular():
		return nil
	}
	return a.addFile(name)
}

func (a *archiver) addFile(name string) error {
	f, err := a.files.Open(name)
	if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	header := &tar.Header{Name: name, Size: info.Size(), Mode: int64(info.Mode().Perm()&0o700 | 0o600), ModTime: info.ModTime()}
	if err := a.tar.WriteHeader(header); err != nil {
		return err
	}
	a.summary.add(info.Size())
	_, err = io.CopyN(a.tar, contextReader{a.ctx, f}, info.Size())
	return err
}

// A contextReader ends a long copy when its context does.
type contextReader struct {
	ctx context.Context
	io.Reader
}

func (r contextReader) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
