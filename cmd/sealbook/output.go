package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"sealbook/internal/durable"
	"sealbook/internal/report"
)

func outputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("out", "o", "", "write to the new `FILE`, readable by you alone, instead of stdout")
}

// withOutput calls write with stdout, or with a new private file that appears only if write succeeds.
func withOutput(name string, write func(io.Writer) error) error {
	buffered := func(out io.Writer) error {
		w := bufio.NewWriterSize(out, outputBuffer)
		return errors.Join(write(w), w.Flush())
	}
	if name == "" || name == "-" {
		return buffered(os.Stdout)
	}
	return durable.CreateFile(name, buffered)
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
