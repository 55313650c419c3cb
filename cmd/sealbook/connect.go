package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sealbook/client"
)

// client connects as --home, --as, --model and --config say.
func (a *app) client(ctx context.Context) (*client.Client, error) {
	config := client.Config{Home: a.home, As: a.as}
	if a.model != "" || a.config != "" {
		var err error
		if config.Detector, err = a.detector(); err != nil {
			return nil, err
		}
	}
	return client.New(ctx, config)
}

// connected makes a command of a function that needs a client.
func (a *app) connected(run func(ctx context.Context, c *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c, err := a.client(cmd.Context())
		if err != nil {
			return err
		}
		defer c.Close()
		return run(cmd.Context(), c, args)
	}
}

// withSealed calls use with a sealed file that can be read twice. A pipe is
// copied to a temporary file first, which holds only ciphertext.
func withSealed(name string, use func(io.ReadSeeker) error) error {
	f, err := openInput(name)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Seek(0, io.SeekCurrent); err == nil {
		return inFile(name, use(f))
	}
	copied, err := os.CreateTemp("", "sealbook-*.sealed")
	if err != nil {
		return err
	}
	defer os.Remove(copied.Name())
	defer copied.Close()
	size, err := io.Copy(copied, f)
	if err != nil {
		return err
	}
	return inFile(name, use(io.NewSectionReader(copied, 0, size)))
}
