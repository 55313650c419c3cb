package main

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// layers lists the module's folders from the top. A package imports from its own
// layer and those below. The HTTP service and the reports only call the SDK, so
// they stand above it.
var layers = []string{"scripts", "cmd", "internal/server", "internal/report", "client", "network", "chaincode", "model", "internal"}

func layerOf(pkg string) int {
	return slices.IndexFunc(layers, func(folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") })
}

// moduleImports returns what each package of the module imports of it, tests aside.
func moduleImports(t *testing.T) map[string][]string {
	const root = "../.."
	imports := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || name == "." {
			return err
		}
		dir := filepath.Join(root, name)
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || entry.Name() == "testdata" || entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		// A folder without Go files is an error here, and imports nothing.
		pkg, _ := build.ImportDir(dir, 0)
		for _, path := range pkg.Imports {
			if own, ok := strings.CutPrefix(path, "sealbook/"); ok {
				imports[name] = append(imports[name], own)
			}
		}
		return nil
	}))
	return imports
}

func TestImportsPointDown(t *testing.T) {
	imports := moduleImports(t)
	require.Contains(t, imports["client"], "network")
	for pkg, imported := range imports {
		require.NotEqual(t, -1, layerOf(pkg), "%s is in no layer", pkg)
		for _, other := range imported {
			assert.LessOrEqual(t, layerOf(pkg), layerOf(other), "%s imports %s", pkg, other)
		}
	}
}
