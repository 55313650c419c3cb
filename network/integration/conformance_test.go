package integration

import (
	"testing"

	"sealbook/network/conformance"
)

func TestConformance(t *testing.T) {
	n := sharedNetwork(t)
	conformance.Run(t, func(*testing.T) conformance.Network {
		return conformance.Network{Home: n.Home(), Stop: func(t *testing.T, org string) {
			t.Cleanup(func() { n.restart(t) })
			n.kill(t, "peer0."+org)
		}}
	})
}
