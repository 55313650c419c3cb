package main

import (
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOneInterruptEndsACommandThatWaitsForStdin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a process cannot be sent an interrupt")
	}
	var stderr strings.Builder
	cmd := exec.Command("sealbook", "--home", t.TempDir(), "submit", "--out", t.TempDir(), "-")
	cmd.Stderr = &stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())

	// More than a pipe holds, so the command is reading by the time that this returns.
	_, err = io.WriteString(stdin, strings.Repeat("no entity here\n", 20_000))
	require.NoError(t, err)
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	assert.EqualError(t, cmd.Wait(), "exit status 1")
	assert.Contains(t, stderr.String(), "interrupted")
}
