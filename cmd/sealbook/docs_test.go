package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	// A block fenced as sh is run, unless a comment above it says what it needs.
	shellBlock = regexp.MustCompile("(?s)(?:<!-- needs: ([^>]+) -->\\s*)?```sh\n(.*?)```")
	// ownCall finds the words of a call, up to a pipe, a redirection or a comment.
	ownCall = regexp.MustCompile(`(?m)(?:^|[|&;(] ?|^\w+=\S+ )sealbook ((?:[^|<>&#;)\n\\]|\\\n)*)`)
	word    = regexp.MustCompile(`'[^']*'|"[^"]*"|[^\s\\]+`)
)

// TestDocs runs each page's commands in order, in an empty folder that holds
// the samples. Of those that need more than a test has, it checks the flags.
func TestDocs(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("the manual's commands need bash")
	}
	_, noFabric := exec.LookPath("peer")
	pages, err := filepath.Glob("../../docs/*.md")
	require.NoError(t, err)
	for _, page := range append(pages, "../../README.md") {
		t.Run(filepath.Base(page), func(t *testing.T) {
			text, err := os.ReadFile(page)
			require.NoError(t, err)
			var script strings.Builder
			for _, block := range shellBlock.FindAllStringSubmatch(string(text), -1) {
				needs, commands := block[1], strings.ReplaceAll(block[2], "go run ./cmd/sealbook", "sealbook")
				checkCalls(t, commands)
				if needs == "fabric" && noFabric == nil {
					script.WriteString("trap 'sealbook network down' EXIT\n")
				} else if needs != "" {
					continue
				}
				script.WriteString(commands)
			}
			if script.Len() == 0 {
				return
			}

			dir := t.TempDir()
			require.NoError(t, os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../../testdata")))
			cmd := exec.CommandContext(t.Context(), bash, "-euxo", "pipefail", "-c", script.String())
			cmd.Dir, cmd.Env = dir, append(os.Environ(), "SEALBOOK_HOME="+filepath.Join(dir, "home"))
			out, err := cmd.CombinedOutput()
			require.NoError(t, err, "%s", out)
		})
	}
}

func checkCalls(t *testing.T, commands string) {
	for _, call := range ownCall.FindAllStringSubmatch(commands, -1) {
		root := new(app).root()
		cmd, rest, err := root.Find(word.FindAllString(call[1], -1))
		if err == nil {
			cmd.InitDefaultHelpFlag()
			err = cmd.ParseFlags(rest)
		}
		assert.NoError(t, err, "sealbook %s", call[1])
	}
}
