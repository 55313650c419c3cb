// Command sealbook finds the sensitive entities in supply-chain documents,
// seals them, and anchors their hashes on a ledger.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"sealbook/network/localnet"
)

func main() {
	localnet.RunChild()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a clean stop; a second one ends the process.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:]))
}
