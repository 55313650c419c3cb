package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"sealbook/model/corpus"
)

func (a *app) suggestCommand() *cobra.Command {
	var (
		count int
		types []string
		marks bool
	)
	cmd := &cobra.Command{
		Use:   "suggest FILE...",
		Short: "Pick the texts that are most worth labelling",
		Long: `Pick the texts that the detector is least sure of, with few alike, and print them with its entities marked.
Correct the marks and give the file to teach. FILE holds a text a line, or JSON Lines with a "text" field.`,
		Example: "  sealbook suggest --model projects --marks mails.txt > more.txt\n  sealbook teach --model projects --out projects2 more.txt",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if count < 1 || marks && a.json {
				return usagef("--count is at least 1, and --marks does not go with --json")
			}
			detector, err := a.detector()
			if err != nil {
				return err
			}
			for _, typ := range types {
				if !slices.Contains(detector.LearnedTypes(), typ) {
					return usagef("the model has not learned %s; it has learned %v", typ, detector.LearnedTypes())
				}
			}
			texts, err := readAll(args, corpus.ReadTexts)
			if err != nil {
				return err
			}
			examples, err := detector.Suggest(cmd.Context(), texts, count, types)
			if err != nil {
				return err
			}
			if marks {
				return corpus.WriteMarked(os.Stdout, examples)
			}
			return corpus.Write(os.Stdout, examples)
		},
	}
	cmd.Flags().IntVarP(&count, "count", "n", 20, "how many texts to pick")
	cmd.Flags().StringSliceVar(&types, "type", nil, "look at this `TYPE` alone (default: the taught types, or else all)")
	cmd.Flags().BoolVar(&marks, "marks", false, "write inline marks, which are easier to edit than JSON Lines")
	return cmd
}
