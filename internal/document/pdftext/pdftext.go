// Package pdftext extracts the text of PDF files with PDFium, which runs as
// WebAssembly with bounded memory and no access to files or the network.
package pdftext

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	maxPages       = 10_000
	maxMemoryBytes = 256 << 20
	maxTextBytes   = 64 << 20
	maxTime        = 2 * time.Minute
	wasmPageBytes  = 64 << 10
)

// The ways in which a file is refused. None quotes the file.
var (
	ErrDamaged  = errors.New("not a PDF file, or a damaged one")
	ErrPassword = errors.New("the PDF needs a password; save a copy without one")
	ErrNoText   = errors.New("no text layer, as in a scan; run OCR on it first")
	ErrLimit    = fmt.Errorf("the PDF is damaged or over a limit: %d pages, %d MiB of text, %d MiB of memory or %v",
		maxPages, maxTextBytes>>20, maxMemoryBytes>>20, maxTime)
)

// engine compiles PDFium on first use. That takes seconds, so the machine code,
// which holds nothing of any document, is kept in the user's cache if there is one.
var engine = sync.OnceValues(func() (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemoryBytes / wasmPageBytes).
		WithCloseOnContextDone(true)
	if dir, err := os.UserCacheDir(); err == nil {
		if cache, err := wazero.NewCompilationCacheWithDir(filepath.Join(dir, "sealbook")); err == nil {
			config = config.WithCompilationCache(cache)
		}
	}
	cores := runtime.GOMAXPROCS(0)
	ctx := experimental.WithCompilationWorkers(context.Background(), cores)
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(newMemory)),
		RuntimeConfig: config,
		MaxTotal:      cores,
		FSConfig:      wazero.NewFSConfig(), // the default mounts the whole disk
		Stdout:        io.Discard,
		Stderr:        io.Discard,
	})
})

// Pages returns the text of each page, with its form fields and notes at the end.
func Pages(file []byte) ([]string, error) {
	pool, err := engine()
	if err != nil {
		return nil, fmt.Errorf("starting the PDF engine: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, fmt.Errorf("starting the PDF engine: %w", err)
	}
	// Neither call can fail in a way that matters to text that is already read.
	timer := time.AfterFunc(maxTime, func() { _ = instance.Kill() })
	defer func() {
		if timer.Stop() {
			_ = instance.Close()
		}
	}()
	return readPages(instance, file)
}

func readPages(engine pdfium.Pdfium, file []byte) ([]string, error) {
	doc, err := engine.OpenDocument(&requests.OpenDocument{FileReader: bytes.NewReader(file), FileReaderSize: int64(len(file))})
	if errors.Is(err, pdferrors.ErrPassword) {
		return nil, ErrPassword
	} else if err != nil {
		return nil, ErrDamaged
	}
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: doc.Document})
	if err != nil || count.PageCount > maxPages {
		return nil, ErrLimit
	}
	pages, size, letters := make([]string, count.PageCount), 0, 0
	for i := range pages {
		p := page{engine, requests.Page{ByIndex: &requests.PageByIndex{Document: doc.Document, Index: i}}}
		pages[i], err = p.text()
		if errors.Is(err, ErrNoText) {
			return nil, fmt.Errorf("page %d has %w", i+1, ErrNoText)
		}
		if size += len(pages[i]); err != nil || size > maxTextBytes {
			return nil, ErrLimit
		}
		letters += countLegible(pages[i])
	}
	if letters == 0 {
		return nil, fmt.Errorf("the PDF has %w", ErrNoText)
	}
	return pages, nil
}
