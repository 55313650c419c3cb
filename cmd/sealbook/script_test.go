package main

import (
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"sealbook/internal/scripttest"
	"sealbook/network/localnet"
)

func TestMain(m *testing.M) {
	localnet.RunChild()
	testscript.Main(m, map[string]func(){"sealbook": main})
}

func TestScripts(t *testing.T) { testscript.Run(t, scripts(t, "testdata")) }

// scripts gives each script of a folder a new home.
func scripts(t *testing.T, dir string) testscript.Params {
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("SEALBOOK_HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("SAMPLES", samples)
			env.Setenv("STORED", filepath.Join(samples, "../cmd/sealbook/testdata"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": scripttest.Exits, "field": scripttest.Field},
	}
}
