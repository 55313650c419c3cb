package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sync/semaphore"

	"sealbook/client"
	"sealbook/internal/ordered"
)

const (
	sealedSuffix = ".sealed"
	proofSuffix  = ".proof"
)

// An input is a file that was named, or found in a folder that was.
type input struct {
	path string
	// name is the path within the named folder, or else the base name.
	name string
	size int64
}

// expand lists the named files and, of the named folders, the files that keep
// accepts. Hidden files and folders are passed over.
func expand(args []string, keep func(name string) bool) ([]input, error) {
	var inputs []input
	for _, arg := range args {
		info, err := os.Stat(arg)
		switch {
		case arg == "-":
			inputs = append(inputs, input{arg, "stdin", bytesAtOnce})
		case err != nil:
			return nil, err
		case !info.IsDir():
			inputs = append(inputs, input{arg, filepath.Base(arg), info.Size()})
		default:
			found, err := walk(arg, keep)
			if err != nil {
				return nil, err
			}
			inputs = append(inputs, found...)
		}
	}
	return inputs, nil
}

func walk(dir string, keep func(name string) bool) (inputs []input, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case hidden && d.IsDir():
			return fs.SkipDir
		case hidden || d.IsDir() || !keep(name):
			return nil
		}
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && info.Mode().IsRegular() {
			inputs = append(inputs, input{path, name, info.Size()})
		}
		return err
	})
	if err == nil && len(inputs) == 0 {
		err = fmt.Errorf("%s holds no file for this command", dir)
	}
	return inputs, err
}

func isSealed(name string) bool { return strings.EqualFold(filepath.Ext(name), sealedSuffix) }

func isSealedOrProof(name string) bool {
	return isSealed(name) || strings.EqualFold(filepath.Ext(name), proofSuffix)
}

func isDocument(name string) bool { return !isSealedOrProof(name) }

// Small files go together, so that they share transactions. A large one goes
// alone, so that memory stays that of one stream.
const (
	filesAtOnce = 128
	bytesAtOnce = 16 << 20
)

// An outcome is what became of one input.
type outcome[T any] struct {
	input
	value T
	err   error
}

// each runs work on the inputs and yields the outcomes in order. One input's
// failure does not stop the others; only the end of ctx does.
func each[T any](ctx context.Context, inputs []input, work func(context.Context, input) (T, error)) iter.Seq2[outcome[T], error] {
	budget := semaphore.NewWeighted(bytesAtOnce)
	return ordered.Map(ctx, filesAtOnce, ordered.Values(inputs), func(ctx context.Context, in input) (outcome[T], error) {
		weight := min(in.size, bytesAtOnce)
		if err := budget.Acquire(ctx, weight); err != nil {
			return outcome[T]{}, err
		}
		defer budget.Release(weight)
		value, err := work(ctx, in)
		return outcome[T]{in, value, err}, nil
	})
}

// inFile says which file an error is about, unless it does so itself.
func inFile(name string, err error) error {
	_, named := errors.AsType[*client.DocumentError](err)
	if err == nil || named {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
