package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

func (b *bench) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.program, append([]string{"--home", b.home()}, args...)...)
	cmd.Stderr = os.Stderr
	return cmd
}

// commandLine starts a process for each call.
func (b *bench) commandLine(context.Context) (calls, func(), error) {
	onSealed := func(args ...string) func(context.Context, string, string) error {
		return func(ctx context.Context, _, sealed string) error {
			return b.command(ctx, append(args, sealed)...).Run()
		}
	}
	return calls{
		"detect": func(ctx context.Context, document, _ string) error {
			return b.command(ctx, "detect", "--json", document).Run()
		},
		"redact": func(ctx context.Context, document, _ string) error {
			return b.command(ctx, "redact", document).Run()
		},
		"submit": func(ctx context.Context, document, sealed string) error {
			return b.command(ctx, "submit", "--out", filepath.Dir(sealed), document).Run()
		},
		"log": func(ctx context.Context, _, _ string) error {
			cmd := b.command(ctx, "log", "--json")
			cmd.Stderr = nil // it says after every page that there is another
			return cmd.Run()
		},
		"open":   onSealed("open"),
		"verify": onSealed("verify"),
		"prove":  onSealed("prove", "--type", provedType),
		"find":   onSealed("find", soughtName),
		"erase":  onSealed("erase"),
	}, func() {}, nil
}
