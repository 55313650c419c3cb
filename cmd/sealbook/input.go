package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/internal/document"
	"sealbook/model"
)

// documentFlags adds the flags that say how to read a document.
func documentFlags(cmd *cobra.Command) *document.Options {
	opts := new(document.Options)
	cmd.Flags().StringVar(&opts.Format, "format", "", "read as `FORMAT` instead of recognising it: "+strings.Join(document.Formats(), ", "))
	cmd.Flags().StringVar(&opts.Encoding, "encoding", "", "the `ENCODING` of a file that is not Unicode, such as gb18030 or windows-1252")
	return opts
}

// openInput opens a file, or stdin for "-".
func openInput(name string) (*os.File, error) {
	if name == "-" {
		return os.Stdin, nil
	}
	return os.Open(name)
}

// withDocument calls use with a reader of the named file.
func withDocument(name string, opts document.Options, use func(*document.Reader) error) error {
	file, err := openInput(name)
	if err != nil {
		return err
	}
	defer file.Close()
	reader, err := document.NewReader(file, name, opts)
	if errors.Is(err, document.ErrOption) {
		return usageError{err}
	} else if err != nil {
		return err
	}
	return use(reader)
}

// detector returns the detector that --model and --config describe.
func (a *app) detector() (*model.Detector, error) {
	load := model.Default
	if a.model != "" {
		load = func() (*model.Detector, error) { return model.Load(a.model) }
	}
	detector, err := load()
	if err != nil || a.config == "" {
		return detector, err
	}
	return detector.WithFile(a.config)
}
