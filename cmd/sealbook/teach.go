package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"sealbook/internal/report"
	"sealbook/model/corpus"
)

func (a *app) teachCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "teach --out DIR EXAMPLES...",
		Short: "Add an entity type, or correct one, from a few examples",
		Long: `Add an entity type, or correct one, from a few examples. They are JSON Lines, or one text a line with marks:

  The audit of [Blue Heron](PROJECT) starts on Monday.
  Stack the [Euro Pallet](NONE) in bay 4.

Mark every value of a new type in each example. NONE says that a value is no entity. Every command then
takes --model DIR. With --model, the new examples are added to those that the model was taught before.`,
		Example: "  sealbook teach --out projects examples.txt\n  sealbook detect --model projects minutes.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if out == "" {
				return usagef("teach needs --out")
			}
			if entries, _ := os.ReadDir(out); len(entries) > 0 {
				return fmt.Errorf("%s is not empty: choose another folder", out)
			}
			examples, err := readAll(args, corpus.ReadMarked)
			if err != nil {
				return err
			}
			detector, err := a.detector()
			if err != nil {
				return err
			}
			if detector, err = detector.Teach(cmd.Context(), examples); err != nil {
				return err
			}
			if err := detector.Save(out); err != nil {
				return err
			}
			types := corpus.Types(examples)
			if a.json {
				return printJSON(map[string]any{"model": out, "id": detector.ID(), "examples": len(examples), "types": types})
			}
			fmt.Printf("Taught %s from %s. Use it with --model %s\n", strings.Join(types, ", "), report.Count(len(examples), "example", "examples"), out)
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "write the model into the new folder `DIR`")
	return cmd
}
