package main

import (
	"bufio"
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"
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
