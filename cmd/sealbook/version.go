package main

import (
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"sealbook/chaincode"
)

// version is set by the release build. Other builds take Go's, which it derives from git.
var version string

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of the program, its model and its contract",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			release := version
			if info, ok := debug.ReadBuildInfo(); ok && release == "" {
				release = info.Main.Version
			}
			detector, err := a.detector()
			if err != nil {
				return err
			}
			platform := runtime.GOOS + "/" + runtime.GOARCH
			return a.report(
				map[string]any{"version": release, "platform": platform, "go": runtime.Version(), "model": detector.ID(), "contract": chaincode.Version},
				"sealbook %s (%s, %s), model %s, contract %d\n", release, platform, runtime.Version(), detector.ID(), chaincode.Version)
		},
	}
}
