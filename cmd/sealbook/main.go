// Command sealbook finds the sensitive entities in supply-chain documents,
// seals them, and anchors their hashes on a ledger.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"sealbook/network/localnet"
)

func main() {
	localnet.RunChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	if slices.Contains(os.Args, "-") {
		context.AfterFunc(ctx, abandonStdin)
	}
	os.Exit(run(ctx, os.Args[1:]))
}

// abandonStdin ends a command that has not stopped by itself, since nothing
// interrupts a read of stdin. Every command can be ended at any point.
func abandonStdin() {
	time.Sleep(time.Second)
	fmt.Fprintln(os.Stderr, "sealbook:", describe(context.Canceled))
	os.Exit(exitFailed)
}
