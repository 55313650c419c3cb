package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

func command(ctx context.Context, program, home string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, append([]string{"--home", home}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// commandLine starts a process for each call.
func commandLine(_ context.Context, program, home string) (calls, func(), error) {
	onSealed := func(args ...string) func(context.Context, string, string) error {
		return func(ctx context.Context, _, sealed string) error {
			return command(ctx, program, home, append(args, sealed)...).Run()
		}
	}
	return calls{
		"detect": func(ctx context.Context, document, _ string) error {
			return command(ctx, program, home, "detect", "--json", document).Run()
		},
		"submit": func(ctx context.Context, document, sealed string) error {
			return command(ctx, program, home, "submit", "--out", filepath.Dir(sealed), document).Run()
		},
		"log": func(ctx context.Context, _, _ string) error {
			return command(ctx, program, home, "log", "--json").Run()
		},
		"open":   onSealed("open"),
		"verify": onSealed("verify"),
		"prove":  onSealed("prove", "--type", "MONEY"),
		"erase":  onSealed("erase"),
	}, func() {}, nil
}
