package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"sealbook/internal/report"
	"sealbook/network/backup"
	"sealbook/network/home"
)

// passphraseVariable is no flag, since other users can see a process's arguments.
const passphraseVariable = "SEALBOOK_BACKUP_PASSPHRASE"

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the home, even while it is in use, into one private file",
		Long: `Copy the home, even while it is in use, into one private file, or to stdout for "-".
It holds the home's private keys. Set ` + passphraseVariable + ` to encrypt it.`,
		Example: "  sealbook backup home.tar.gz",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// An empty value is more likely a script's slip than a wish for no encryption.
			passphrase, encrypted := os.LookupEnv(passphraseVariable)
			if encrypted && passphrase == "" {
				return usagef("%s is empty; give it a passphrase, or unset it for a backup without encryption", passphraseVariable)
			}
			// A mistyped path must not give a backup of a new home.
			h, err := home.OpenExisting(a.home)
			if err != nil {
				return fmt.Errorf("there is no home to back up: %w", err)
			}
			var summary backup.Summary
			err = withSecretOutput(args[0], func(w io.Writer) (err error) {
				if !encrypted {
					summary, err = backup.Write(cmd.Context(), h, w)
					return err
				}
				sealed, err := backup.Encrypt(w, passphrase)
				if err != nil {
					return err
				}
				if summary, err = backup.Write(cmd.Context(), h, sealed); err != nil {
					return err
				}
				return sealed.Close()
			})
			if err != nil || args[0] == "-" {
				return err
			}
			state := "it holds private keys, and " + passphraseVariable + " would encrypt it"
			if encrypted {
				state = "it is encrypted"
			}
			return a.report(summary, "backed up %s of %s to %s; %s\n", report.Count(summary.Files, "file", "files"), h.Root(), args[0], state)
		},
	}
}

// withSecretOutput is [withOutput] that also makes private a file to which the shell has sent stdout.
func withSecretOutput(name string, write func(io.Writer) error) error {
	if info, err := os.Stdout.Stat(); name == "-" && err == nil && info.Mode().IsRegular() {
		_ = os.Stdout.Chmod(0o600) // Another user's file, or one on a disk without modes, is as its owner wants it.
	}
	return withOutput(name, write)
}

func (a *app) restoreCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Make a home from a backup, in an empty folder",
		Long: `Make a home from a backup, in an empty folder. An encrypted backup needs ` + passphraseVariable + `.
If the home that was backed up can still be read, what its embedded ledger has erased since stays erased.`,
		Example: "  sealbook --home /srv/sealbook restore home.tar.gz",
		Args:    cobra.ExactArgs(1),
	}
	from := cmd.Flags().String("erasures-from", "", "the `DIR` to which the home that was backed up has moved")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := openInput(args[0])
		if err != nil {
			return err
		}
		defer in.Close()
		options := backup.RestoreOptions{Passphrase: os.Getenv(passphraseVariable), ErasuresFrom: *from}
		summary, err := backup.RestoreWith(cmd.Context(), a.home, in, options)
		if errors.Is(err, backup.ErrEncrypted) {
			err = fmt.Errorf("%w; set %s", err, passphraseVariable)
		}
		if err != nil {
			return inFile(args[0], err)
		}
		files := report.Count(summary.Files, "file", "files")
		if summary.ErasuresFrom == "" {
			fmt.Fprintln(os.Stderr, "The home that was backed up was not found, or cannot be read. Erase again whatever it erased after the backup.")
			return a.report(summary, "restored %s\n", files)
		}
		return a.report(summary, "restored %s, less %s that %s has erased since\n",
			files, report.Count(summary.Erased, "record", "records"), plain(summary.ErasuresFrom))
	}
	return cmd
}
