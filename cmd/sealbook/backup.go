package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"sealbook/internal/durable"
	"sealbook/internal/report"
	"sealbook/network/backup"
	"sealbook/network/home"
)

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the home, even while it is in use, into one private file",
		Long: `Copy the home, even while it is in use, into one private file, or to stdout for "-".

The backup is not encrypted. It holds the home's private keys, and the seeds of
records that you erase later.`,
		Example: "  sealbook backup home.tar.gz",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, err := home.Locate(a.home)
			if err != nil {
				return err
			}
			// Opening would make a new home, and a mistyped path would give a backup of nothing.
			if _, err := os.Stat(filepath.Join(dir, home.ConfigFile)); err != nil {
				return fmt.Errorf("there is no home to back up in %s: %w", dir, err)
			}
			h, err := home.Open(dir)
			if err != nil {
				return err
			}
			var summary backup.Summary
			write := func(w io.Writer) (err error) {
				summary, err = backup.Write(cmd.Context(), h, w)
				return err
			}
			if args[0] == "-" {
				return write(os.Stdout)
			}
			if err := durable.CreateFile(args[0], write); err != nil {
				return err
			}
			return a.report(summary, "backed up %s of %s to %s; it holds private keys\n", report.Count(summary.Files, "file", "files"), dir, args[0])
		},
	}
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "restore FILE",
		Short:   "Make a home from a backup, in an empty folder",
		Example: "  sealbook --home /srv/sealbook restore home.tar.gz",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			in := os.Stdin
			if args[0] != "-" {
				if in, err = os.Open(args[0]); err != nil {
					return err
				}
				defer in.Close()
			}
			summary, err := backup.Restore(cmd.Context(), a.home, in)
			if err != nil {
				return inFile(args[0], err)
			}
			return a.report(summary, "restored %s\n", report.Count(summary.Files, "file", "files"))
		},
	}
}
