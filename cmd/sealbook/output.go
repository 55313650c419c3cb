package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/report"
)

func outputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("out", "o", "", "write to the new `FILE`, readable by you alone, instead of stdout")
}

// withOutput calls write with stdout, or with a new private file that is removed if write fails.
func withOutput(name string, write func(io.Writer) error) error {
	if name == "" || name == "-" {
		w := bufio.NewWriterSize(os.Stdout, outputBuffer)
		return errors.Join(write(w), w.Flush())
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, outputBuffer)
	if err := errors.Join(write(w), w.Flush(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	return nil
}

// A reportFile is the value of --report. Its extension says the format.
type reportFile struct {
	name   string
	format report.Format
}

func reportFlag(cmd *cobra.Command, usage string) *reportFile {
	r := new(reportFile)
	cmd.Flags().Func("report", usage, func(name string) (err error) {
		r.name = name
		r.format, err = report.FormatOf(name)
		return err
	})
	return r
}

func (r *reportFile) write(by string, write func(io.Writer, report.Format, report.Origin) error) error {
	return withOutput(r.name, func(w io.Writer) error { return write(w, r.format, report.Origin{By: by, Time: time.Now()}) })
}
