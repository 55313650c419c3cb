package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sealbook/network/localnet"
)

func TestMain(m *testing.M) {
	localnet.RunChild()
	testscript.Main(m, map[string]func(){"sealbook": main})
}

func TestScripts(t *testing.T) {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SEALBOOK_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SAMPLES", samples)
			env.Setenv("STORED", filepath.Join(samples, "../cmd/sealbook/testdata"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs a program and checks its exit code: exits 3 sealbook open x.sealed
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		got = err.Error()
	}
	if got != args[0] && got != "exit status "+args[0] {
		ts.Fatalf("want exit code %s, got %s", args[0], got)
	}
}
