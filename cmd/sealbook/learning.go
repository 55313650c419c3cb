package main

import (
	"fmt"
	"os"
	"path/filepath"

	"sealbook/model/ner"
)

// checkTraining refuses faulty settings, and a folder that already holds a model or an encoder.
func checkTraining(out string, force bool, faults ...error) error {
	for _, err := range faults {
		if err != nil {
			return usageError{err}
		}
	}
	if _, err := os.Stat(filepath.Join(out, ner.FileName)); err == nil && !force {
		return fmt.Errorf("%s already holds a model: choose another folder, or give --force", out)
	}
	return nil
}

func checkpointIn(out string) string { return filepath.Join(out, "checkpoint.safetensors") }

// readAll joins what read gives for each path.
func readAll[T any](paths []string, read func(path string) ([]T, error)) (all []T, err error) {
	for _, path := range paths {
		more, err := read(path)
		if err != nil {
			return nil, err
		}
		all = append(all, more...)
	}
	return all, nil
}
