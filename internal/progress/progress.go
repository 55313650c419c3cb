// Package progress shows long work on a terminal.
package progress

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"
)

// interval is the least time between two updates, and the wait before the first.
const interval = 200 * time.Millisecond

// A Line is one line of status that rewrites itself. It prints nothing unless
// its writer is a terminal, and is safe for concurrent use.
type Line struct {
	mu       sync.Mutex
	terminal io.Writer
	last     time.Time
	shown    bool
}

// New returns a line on w.
func New(w io.Writer) *Line {
	l := &Line{last: time.Now()}
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) {
		l.terminal = w
	}
	return l
}

// Printf replaces the line's text.
func (l *Line) Printf(format string, args ...any) {
	if l.terminal == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.last) < interval {
		return
	}
	l.last, l.shown = time.Now(), true
	fmt.Fprintf(l.terminal, "\r\x1b[K"+format, args...)
}

// Clear removes the line, so that a result can take its place.
func (l *Line) Clear() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.shown {
		fmt.Fprint(l.terminal, "\r\x1b[K")
		l.shown = false
	}
}
