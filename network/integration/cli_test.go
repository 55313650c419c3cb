package integration

import (
	"context"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sealbook/internal/scripttest"
)

// TestCommandLine runs the built programs as a user has them: outside the
// checkout, with nothing else on PATH but Fabric's two.
func TestCommandLine(t *testing.T) {
	needFabric(t)
	bin := t.TempDir()
	build(t, "../..", bin, "./cmd/sealbook", "./cmd/sealbook-chaincode")
	build(t, "../../examples/fabric-sdk-go", bin, ".")
	for _, name := range []string{"peer", "orderer"} {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(bin, name)))
	}
	homeOf := func(work string) string { return filepath.Join(work, "a home") }
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin)
			env.Setenv("SEALBOOK_HOME", homeOf(env.WorkDir))
			env.Defer(func() { assert.NoError(t, newNetwork(t, homeOf(env.WorkDir)).Down(context.Background())) })
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"field": scripttest.Field,
			// address NAME puts a free loopback address into a variable.
			"address": func(ts *testscript.TestScript, _ bool, args []string) {
				listener, err := net.Listen("tcp", "127.0.0.1:0")
				ts.Check(err)
				ts.Setenv(args[0], listener.Addr().String())
				ts.Check(listener.Close())
			},
			// eventually PROGRAM ARGS... runs a program until it succeeds.
			"eventually": func(ts *testscript.TestScript, _ bool, args []string) {
				for deadline := time.Now().Add(eventually); ts.Exec(args[0], args[1:]...) != nil; time.Sleep(tick) {
					if time.Now().After(deadline) {
						ts.Fatalf("it keeps failing")
					}
				}
			},
		},
	})
}

func build(t *testing.T, module, bin string, packages ...string) {
	cmd := exec.Command("go", append([]string{"build", "-o", bin + "/"}, packages...)...)
	cmd.Dir = module
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
}
