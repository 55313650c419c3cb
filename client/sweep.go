package client

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// abandonedAfter spares the sweep from trying the lock of every job that is under way.
const abandonedAfter = time.Hour

// sweepJournal removes what was left by submissions that were killed before
// their manifest, and so anchored nothing. It may be as large as a sealed file.
// What cannot be removed now stays for the next client.
func (c *Client) sweepJournal() {
	dir := filepath.Join(c.home.Dir(), journalDir)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		name, isLock := strings.CutSuffix(entry.Name(), lockSuffix)
		if info, err := entry.Info(); isLock && err == nil && time.Since(info.ModTime()) > abandonedAfter {
			sweepJob(&job{base: filepath.Join(dir, name)})
		}
	}
}

func sweepJob(j *job) {
	ctx, cancel := context.WithTimeout(context.Background(), lockRetry)
	defer cancel()
	if j.acquire(ctx) != nil {
		return
	}
	if _, err := os.Lstat(j.base + manifestSuffix); errors.Is(err, fs.ErrNotExist) {
		j.discard()
	}
	j.release()
}
